import { create } from 'zustand';

interface LogState {
  /** The run on show. Null is the present one. */
  run: string | null;
  filter: string;
  fold: boolean;
  selected?: number;
  /** Set to have the list scroll to an entry. */
  sought?: { seq: number };
  /** Whether the list keeps up with new entries. */
  follow: boolean;
}

export const useLog = create<LogState>(() => ({ run: null, filter: '', fold: true, follow: true }));

/** Selects an entry and scrolls to it. */
export function goToEntry(seq: number): void {
  useLog.setState({ selected: seq, sought: { seq }, follow: false });
}

/** Shows an entry of the present run, whatever the log was showing. */
export function revealEntry(seq: number): void {
  useLog.setState({ run: null, filter: '' });
  goToEntry(seq);
}
