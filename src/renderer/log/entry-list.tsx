import { ArrowDownToLine } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useState } from 'react';
import { Button, Empty } from '../controls/basics';
import { indexAfterKey, VirtualList } from '../controls/virtual-list';
import { ask, showError } from '../state';
import { EntryRow } from './entry-row';
import { useLog, useQuery } from './log-state';
import { usePage } from './use-page';

const ROW_HEIGHT = 22;
const pane = 'log';
const EMPTY_HINTS: Record<string, string> = {
  log: 'Connect a server, and every message appears here.',
  network: 'Requests that a View makes, and exchanges with HTTP servers, appear here.',
};

export function EntryList(): ReactNode {
  const { tab, filter, selected, sought, follow } = useLog();
  const query = useQuery();
  const [range, setRange] = useState({ first: 0, count: 0 });
  const [reveal, setReveal] = useState<{ index: number }>();
  const page = usePage(pane, query, follow ? 'end' : range.first, range.count);
  const onRange = useCallback((first: number, count: number) => setRange({ first, count }), []);
  const current = page.rows.find(({ seq }) => seq === selected);

  useEffect(() => {
    if (sought) ask('log.position', { pane, query, seq: sought.seq }).then((index) => setReveal({ index }), showError);
  }, [sought, query]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') return useLog.setState({ selected: undefined });
    const index = indexAfterKey(
      event.key,
      current ? page.start + page.rows.indexOf(current) : range.first - 1,
      page.count,
    );
    if (index === undefined) return;
    event.preventDefault();
    setReveal({ index });
    const choose = (seq?: number): void => useLog.setState({ selected: seq, follow: event.key === 'End' });
    const loaded = page.rows[index - page.start];
    if (loaded) choose(loaded.seq);
    else ask('log.page', { pane, query, start: index, count: 1 }).then(({ rows }) => choose(rows[0]?.seq), showError);
  };

  if (page.count === 0)
    return (
      <Empty>
        <p>{page.searching ? 'Searching…' : filter ? 'Nothing matches this filter.' : EMPTY_HINTS[tab]}</p>
      </Empty>
    );
  return (
    <div className="pane entries">
      <VirtualList
        role="listbox"
        aria-label="Log"
        aria-activedescendant={current && `entry-${current.seq}`}
        count={page.count}
        rowHeight={ROW_HEIGHT}
        reveal={reveal}
        follow={follow}
        onFollow={(atEnd) => atEnd !== follow && useLog.setState({ follow: atEnd })}
        onRange={onRange}
        onKeyDown={onKeyDown}
        row={(index) => {
          const entry = page.rows[index - page.start];
          if (!entry) return <div key={`missing-${index}`} className="entry" />;
          return (
            <EntryRow
              key={entry.seq}
              entry={entry}
              origin={page.origin}
              isSelected={entry.seq === selected}
              isRelated={entry.group === current?.group}
            />
          );
        }}
      />
      {!follow && range.first + range.count < page.count && (
        <div className="to-end">
          <Button icon={ArrowDownToLine} onClick={() => useLog.setState({ follow: true })}>
            Latest
          </Button>
        </div>
      )}
    </div>
  );
}
