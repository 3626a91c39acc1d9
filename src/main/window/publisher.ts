import type { WebContents } from 'electron';
import type { AppState } from '../../shared/ipc';

const INTERVAL_MS = 25;

export type StateReaders = { [K in keyof AppState]: () => AppState[K] };

/** Keeps the window's copy of the state current. However often a part changes, it is sent at most once an interval. */
export class Publisher {
  private readonly stale = new Set<keyof AppState>();
  private timer: NodeJS.Timeout | undefined;
  private sentAt = 0;

  constructor(
    private readonly contents: WebContents,
    private readonly readers: StateReaders,
  ) {}

  snapshot(): AppState {
    return this.read(Object.keys(this.readers) as (keyof AppState)[]) as AppState;
  }

  touch(...parts: (keyof AppState)[]): void {
    for (const part of parts) this.stale.add(part);
    this.timer ??= setTimeout(() => this.send(), Math.max(0, this.sentAt + INTERVAL_MS - performance.now()));
  }

  private send(): void {
    this.timer = undefined;
    this.sentAt = performance.now();
    const parts = [...this.stale];
    this.stale.clear();
    if (!this.contents.isDestroyed() && !this.contents.isCrashed())
      this.contents.send('news', JSON.stringify(this.read(parts)));
  }

  private read(parts: (keyof AppState)[]): Partial<AppState> {
    return Object.fromEntries(parts.map((part) => [part, this.readers[part]()]));
  }
}
