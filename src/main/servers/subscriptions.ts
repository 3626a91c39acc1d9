import { setTimeout as sleep } from 'node:timers/promises';
import { NEVER } from '../wire/clock';
import { resultOf } from './resources';
import type { Session } from './session';

const RELISTEN_MS = 1000;

/** What we ask one server to tell us about. It outlasts sessions, and is asked of each new one. */
export class Subscriptions {
  /** How often each resource has been updated. */
  readonly resources = new Map<string, number>();
  private listening: AbortController | undefined;

  /** @param missed told when changes may have gone unheard */
  constructor(private readonly missed: () => void) {}

  renew(session: Session): void {
    // A refusal is in the log.
    if (session.isModern) this.listen(session).catch(() => undefined);
    else for (const uri of this.resources.keys()) void session.request('resources/subscribe', { uri });
  }

  async set(session: Session, uri: string, isOn: boolean): Promise<void> {
    if (isOn) this.resources.set(uri, 0);
    else this.resources.delete(uri);
    try {
      if (session.isModern) await this.listen(session);
      else resultOf(await session.request(isOn ? 'resources/subscribe' : 'resources/unsubscribe', { uri }));
    } catch (error) {
      this.resources.delete(uri);
      // The stream that was refused has taken the place of one that worked.
      if (session.isModern) this.renew(session);
      throw error;
    }
  }

  /** @returns whether the resource is one of ours */
  updated(uri: string): boolean {
    const count = this.resources.get(uri);
    if (count !== undefined) this.resources.set(uri, count + 1);
    return count !== undefined;
  }

  /** The newer era sends changes only on a stream that names them. */
  private async listen(session: Session): Promise<void> {
    this.listening?.abort();
    const { signal: replaced } = (this.listening = new AbortController());
    const { tools, resources, prompts } = session.client?.getServerCapabilities() ?? {};
    const filter = {
      ...(tools?.listChanged && { toolsListChanged: true }),
      ...(resources?.listChanged && { resourcesListChanged: true }),
      ...(prompts?.listChanged && { promptsListChanged: true }),
      ...(this.resources.size > 0 && { resourceSubscriptions: [...this.resources.keys()] }),
    };
    if (Object.keys(filter).length === 0) return;
    const stream = await session.client?.listen(filter, { timeout: NEVER, signal: replaced });
    void stream?.closed.then(async (cause) => {
      await sleep(RELISTEN_MS);
      if (cause !== 'remote' || replaced.aborted || session.ended.aborted) return;
      await this.listen(session).then(this.missed, () => undefined);
    });
  }
}
