import { type ReactNode, useState } from 'react';
import { Tabs } from '../controls/tabs';
import { LogPanel } from '../log/log-panel';

/** The pane along the bottom. */
export function Drawer(): ReactNode {
  const [tab, setTab] = useState<'log'>('log');
  return (
    <Tabs label="Bottom panels" value={tab} onChange={setTab} tabs={{ log: 'Log' }}>
      <LogPanel />
    </Tabs>
  );
}
