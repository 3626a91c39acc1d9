import { APP, Log } from './log/log';
import { LogStore } from './log/store';
import { Breakpoints } from './wire/breakpoints';
import { Clock } from './wire/clock';
import type { Wire } from './wire/wire';

/** The log, the clock and the breakpoints of one run. */
export class Engine implements Wire {
  readonly store: LogStore;
  readonly log: Log;
  readonly clock = new Clock();
  readonly interceptor = new Breakpoints(this.clock);

  constructor(workerPath: string, folder: string) {
    const run = `${new Date().toISOString().replace(/[:.]/g, '-')}-${process.pid}.db`;
    this.store = new LogStore(workerPath, { folder, run });
    this.log = new Log(this.store);
    this.store.on('news', (news) => {
      if (news.type !== 'recovered') return;
      this.log.event(APP, 'lost', `${news.lost} entries before this one could not be written to disk`, news, 'failed');
    });
  }
}
