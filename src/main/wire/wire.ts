import type { Log } from '../log/log';
import type { Clock } from './clock';
import type { Interceptor } from './tap';

/** What every link of a run shares. */
export interface Wire {
  log: Log;
  clock: Clock;
  interceptor: Interceptor;
}
