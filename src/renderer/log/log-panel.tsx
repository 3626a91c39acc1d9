import type { ReactNode } from 'react';
import { Split } from '../controls/split';
import { EntryDetail } from './entry-detail';
import { EntryList } from './entry-list';
import './log.css';
import { useLog } from './log-state';

export function LogPanel(): ReactNode {
  const selected = useLog((state) => state.selected);
  return (
    <Split
      id="log-detail"
      panes={[
        { id: 'entries', min: 380, content: <EntryList /> },
        selected !== undefined && { id: 'detail', min: 280, size: '44%', content: <EntryDetail seq={selected} /> },
      ]}
    />
  );
}
