import type { TabInfo } from '../../shared/host/tabs';
import type { ViewFrame } from './view-frame';

/** An open View: live, or replayed. */
export interface Tab {
  readonly id: number;
  readonly title: string;
  readonly frame: ViewFrame;
  readonly info: TabInfo;
  reload(): Promise<void>;
  close(): Promise<void>;
}

let lastId = 0;

export function nextTabId(): number {
  return ++lastId;
}
