/** The longest delay that `setTimeout` takes. The SDK's timers cannot be paused, so they all get this one. */
export const NEVER = 2 ** 31 - 1;

export interface Timer {
  cancel(): void;
  /** Starts the full wait again. */
  restart(): void;
}

interface Waiting {
  remaining: number;
  since: number;
  handle?: NodeJS.Timeout;
  fire(): void;
}

/** Timers that stand still while a message is held. */
export class Clock {
  private readonly waiting = new Set<Waiting>();
  private pauses = 0;

  after(ms: number, action: () => void): Timer {
    const cancel = (): void => {
      clearTimeout(timer.handle);
      this.waiting.delete(timer);
    };
    const timer: Waiting = {
      remaining: ms,
      since: 0,
      fire: () => {
        cancel();
        action();
      },
    };
    const restart = (): void => {
      cancel();
      timer.remaining = ms;
      this.waiting.add(timer);
      if (this.pauses === 0) run(timer);
    };
    restart();
    return { cancel, restart };
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** The promise's value, or undefined once the time is up. */
  async within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
    const expiry = Promise.withResolvers<undefined>();
    const timer = this.after(ms, () => expiry.resolve(undefined));
    try {
      return await Promise.race([promise, expiry.promise]);
    } finally {
      timer.cancel();
    }
  }

  /** Stops every timer until the returned function is called, once. Pauses may overlap. */
  pause(): () => void {
    if (this.pauses++ === 0) {
      for (const timer of this.waiting) {
        clearTimeout(timer.handle);
        timer.remaining -= performance.now() - timer.since;
      }
    }
    return () => {
      if (--this.pauses === 0) this.waiting.forEach(run);
    };
  }
}

function run(timer: Waiting): void {
  timer.since = performance.now();
  timer.handle = setTimeout(timer.fire, Math.max(0, timer.remaining));
}
