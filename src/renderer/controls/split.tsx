import { Fragment, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

export interface SplitPane {
  id: string;
  content: ReactNode;
  /** Pixels, or a percentage. Left out, the pane takes the rest. */
  size?: number | string;
  min: number;
  collapsible?: boolean;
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
          <Panel
            id={pane.id}
            defaultSize={pane.size}
            minSize={pane.min}
            collapsible={pane.collapsible}
            className="pane"
            style={{ overflow: 'hidden' }}
          >
            {pane.content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
