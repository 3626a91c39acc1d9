import { Bug, RotateCw, Scan, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TabInfo } from '../../shared/host/tabs';
import { Badge, Button, Callout, Empty, IconButton } from '../controls/basics';
import { Menu } from '../controls/overlays';
import { Split } from '../controls/split';
import { ReplayBar } from '../debugger/replay-bar';
import { useActiveTab, useSidePanel } from '../host/host-state';
import { HostToolbar } from '../host/host-toolbar';
import { SidePanel } from '../host/side-panel';
import { act, useApp } from '../state';
import { ResendDialog } from './resend-dialog';
import './stage.css';
import { ViewSlot } from './view-slot';

export function Stage(): ReactNode {
  const tabs = useApp(({ stage }) => stage.tabs);
  const tab = useActiveTab();
  const isStopped = useApp(({ debugger: { paused, held } }) => paused || held.length > 0);
  const panel = useSidePanel((state) => state.panel);
  return (
    <section className="pane" aria-label="View">
      <div className="bar">
        <div className="view-tabs grow">
          {tabs.map((each) => (
            <ViewTab key={each.id} tab={each} isActive={each === tab} />
          ))}
          {!tab && <h2>View</h2>}
        </div>
        {isStopped && (
          <Badge tone="warning" title="F10 steps, and F8 continues">
            Paused in the debugger
          </Badge>
        )}
        {tab && <TabActions tab={tab} />}
      </div>
      {tab?.replay ? <ReplayBar tab={tab.id} replay={tab.replay} /> : <HostToolbar tab={tab} />}
      <Split
        id="stage"
        panes={[
          { id: 'frame', min: 140, content: <ViewPlace tab={tab} /> },
          panel !== undefined &&
            !tab?.replay && { id: 'side', min: 260, size: 310, content: <SidePanel panel={panel} /> },
        ]}
      />
    </section>
  );
}

function TabActions({ tab }: { tab: TabInfo }): ReactNode {
  const [isResending, setResending] = useState(false);
  const input = { tab: tab.id };
  return (
    <>
      <IconButton icon={RotateCw} label="Reload the View" onClick={() => act('tab.reload', input)} />
      <IconButton icon={Bug} label="Open DevTools" onClick={() => act('tab.devTools', input)} />
      <Menu
        label="More for this View"
        items={[
          { label: 'Edit the result and send it again…', disabled: !tab.initialized, run: () => setResending(true) },
          { label: 'Save a screenshot…', run: () => act('tab.screenshot', input) },
          {
            label: 'Clear storage and reload',
            disabled: tab.replay !== undefined,
            run: () => act('tab.clearStorage', input),
          },
        ]}
      />
      {isResending && <ResendDialog tab={tab} onClose={() => setResending(false)} />}
    </>
  );
}

function ViewTab({ tab, isActive }: { tab: TabInfo; isActive: boolean }): ReactNode {
  return (
    <div className="view-tab" aria-current={isActive}>
      <button
        className="clip"
        title={`${tab.tool} on ${tab.server}`}
        onClick={() => act('tab.activate', { tab: tab.id })}
      >
        {tab.replay && 'Replay: '}
        {tab.tool}
      </button>
      <IconButton icon={X} label={`Close ${tab.tool}`} onClick={() => act('tab.close', { tab: tab.id })} />
    </div>
  );
}

function ViewPlace({ tab }: { tab?: TabInfo }): ReactNode {
  const trouble = tab?.failure ?? tab?.fault?.message;
  return (
    <div className="pane fill view-place">
      {tab && trouble && (
        <div className="padded">
          <Callout tone="error" title={trouble}>
            <div>
              <Button icon={RotateCw} onClick={() => act('tab.reload', { tab: tab.id })}>
                Reload
              </Button>
            </div>
          </Callout>
        </div>
      )}
      <ViewSlot hidden={!tab || tab.failure !== undefined} />
      {!tab && (
        <Empty icon={Scan}>
          <p>Run a tool that has a View, and it appears here.</p>
        </Empty>
      )}
    </div>
  );
}
