import { useMemo } from 'react';
import { create } from 'zustand';
import type { ListingQuery } from '../../shared/log/listing';

interface LogState {
  tab: 'log' | 'network';
  /** The run on show. Null is the present one. */
  run: string | null;
  /** What is in the filter box, and the last of that which was valid. */
  typed: string;
  filter: string;
  fold: boolean;
  /** Whether `console.debug` lines are listed. The SDK writes one for every message. */
  verbose: boolean;
  selected?: number;
  /** Set to have the list scroll to an entry. */
  sought?: { seq: number };
  /** Whether the list keeps up with new entries. */
  follow: boolean;
}

export const useLog = create<LogState>(() => ({
  tab: 'log',
  run: null,
  typed: '',
  filter: '',
  fold: true,
  verbose: false,
  follow: true,
}));

export function queryOf({ tab, run, filter, fold, verbose }: LogState): ListingQuery {
  const hidden =
    tab === 'network'
      ? 'kind:network,http'
      : verbose || filter.includes('console.debug')
        ? ''
        : '-method:console.debug';
  return { run, fold, filter: `${hidden} ${filter}` };
}

export function useQuery(): ListingQuery {
  const key = useLog((state) => JSON.stringify(queryOf(state)));
  return useMemo(() => JSON.parse(key) as ListingQuery, [key]);
}

/** Selects an entry and scrolls to it. */
export function goToEntry(seq: number): void {
  useLog.setState({ selected: seq, sought: { seq }, follow: false });
}

/** Shows an entry of the present run, whatever the log was showing. */
export function revealEntry(seq: number): void {
  useLog.setState({ tab: 'log', run: null, typed: '', filter: '' });
  goToEntry(seq);
}
