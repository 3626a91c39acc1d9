import { RotateCw, Scan, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TabInfo } from '../../shared/host/tabs';
import { Button, Callout, Empty, IconButton } from '../controls/basics';
import { act, useApp } from '../state';
import './stage.css';
import { ViewSlot } from './view-slot';

export function Stage(): ReactNode {
  const { tabs, active } = useApp((state) => state.stage);
  const tab = tabs.find(({ id }) => id === active);
  return (
    <section className="pane" aria-label="View">
      <div className="bar">
        <div className="view-tabs grow">
          {tabs.map((each) => (
            <ViewTab key={each.id} tab={each} isActive={each === tab} />
          ))}
          {!tab && <h2>View</h2>}
        </div>
        {tab && (
          <IconButton icon={RotateCw} label="Reload the View" onClick={() => act('tab.reload', { tab: tab.id })} />
        )}
      </div>
      <ViewPlace tab={tab} />
    </section>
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
