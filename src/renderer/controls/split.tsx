import { Fragment, type ReactNode, useEffect } from 'react';
import {
  Group,
  Panel,
  type PanelImperativeHandle,
  Separator,
  useDefaultLayout,
  usePanelRef,
} from 'react-resizable-panels';
import { Boundary } from './boundary';

export interface SplitPane {
  id: string;
  content: ReactNode;
  /** Pixels, or a percentage. Left out, the pane takes the rest. */
  size?: number | string;
  min: number;
  collapsible?: boolean;
}

const collapsible = new Map<string, PanelImperativeHandle | null>();

export function expandPane(id: string): void {
  collapsible.get(id)?.expand();
}

export function togglePane(id: string): void {
  if (collapsible.get(id)?.isCollapsed()) expandPane(id);
  else collapsible.get(id)?.collapse();
}

/** Panes that the user resizes, and collapses by dragging past their minimum. Their sizes are remembered. */
export function Split({
  id,
  vertical,
  panes,
}: {
  id: string;
  vertical?: boolean;
  panes: (SplitPane | false)[];
}): ReactNode {
  const shown = panes.filter((pane) => pane !== false);
  const memory = useDefaultLayout({ id, panelIds: shown.map((pane) => pane.id), onlySaveAfterUserInteractions: true });
  return (
    <Group
      id={id}
      className="fill"
      orientation={vertical ? 'vertical' : 'horizontal'}
      defaultLayout={memory.defaultLayout}
      onLayoutChanged={memory.onLayoutChanged}
    >
      {shown.map((pane, index) => (
        <Fragment key={pane.id}>
          {index > 0 && <Separator aria-label={`Resize the ${pane.id} pane`} />}
          <Pane {...pane} />
        </Fragment>
      ))}
    </Group>
  );
}

function Pane({ id, content, size, min, collapsible: canCollapse }: SplitPane): ReactNode {
  const handle = usePanelRef();
  useEffect(() => {
    if (!canCollapse) return;
    collapsible.set(id, handle.current);
    return () => void collapsible.delete(id);
  }, [id, canCollapse, handle]);
  return (
    <Panel
      id={id}
      panelRef={handle}
      defaultSize={size}
      minSize={min}
      collapsible={canCollapse}
      className="pane"
      style={{ overflow: 'hidden' }}
    >
      <Boundary>{content}</Boundary>
    </Panel>
  );
}
