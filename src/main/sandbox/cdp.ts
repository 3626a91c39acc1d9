import type { WebContents } from 'electron';

type Listener = (params: never, session: string) => void;

/** The session of the page itself. Each frame in another process has its own. */
export const PAGE_SESSION = '';

/** The Chrome DevTools Protocol on one web contents. */
export class Cdp {
  private readonly listeners = new Map<string, Listener[]>();

  constructor(private readonly contents: WebContents) {
    contents.debugger.attach('1.3');
    contents.debugger.on('message', (_event, method, params, session) => {
      for (const listener of this.listeners.get(method) ?? []) listener(params as never, session);
    });
  }

  on<P>(method: string, listener: (params: P, session: string) => void): void {
    this.listeners.set(method, [...(this.listeners.get(method) ?? []), listener]);
  }

  async send<R>(session: string, method: string, params: object = {}): Promise<R> {
    return (await this.contents.debugger.sendCommand(method, params, session || undefined)) as R;
  }

  /** For a command whose target may be gone by now, or may refuse it, with no harm done. */
  async attempt(session: string, method: string, params: object = {}): Promise<void> {
    await this.send(session, method, params).catch(() => undefined);
  }
}
