import type { ReactNode } from 'react';
import { Tabs } from '../controls/tabs';
import { FilterBar } from '../log/filter-bar';
import { LogPanel } from '../log/log-panel';
import { useLog } from '../log/log-state';

/** The pane along the bottom. */
export function Drawer(): ReactNode {
  const tab = useLog((state) => state.tab);
  return (
    <section className="pane" aria-label="Log and debugger">
      <Tabs
        label="Bottom panels"
        value={tab}
        onChange={(next) => useLog.setState({ tab: next })}
        tabs={{ log: 'Log', network: 'Network' }}
        tools={<FilterBar />}
      >
        <LogPanel />
      </Tabs>
    </section>
  );
}
