import { EventEmitter } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { formatTarget } from '../../shared/command-line';
import type { JsonObject } from '../../shared/json';
import { maskSecrets, maskUrl } from '../../shared/secrets';
import {
  type ConnectionStatus,
  type Failure,
  type Handshake,
  type Launch,
  LIST_NAMES,
  type ListName,
  type SavedServer,
  type ServerInfo,
  type StdioTarget,
} from '../../shared/servers';
import type { Source } from '../log/log';
import type { Frame } from '../wire/frame';
import type { Tap } from '../wire/tap';
import type { Wire } from '../wire/wire';
import type { Channel, ChannelListener } from './channel';
import { prepareLaunch } from './environment';
import type { Ask, Outcome } from './exchanges';
import { ConnectionError, failureOf } from './failure';
import { HttpChannel } from './http-channel';
import { emptyCatalog, LISTS, readList } from './lists';
import { Session } from './session';
import { StdioChannel } from './stdio-channel';

const OUTPUT_CHARACTERS = 6000;
const LOCAL_URL = /https?:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])(:\d+)?(\/[^\s'"<>)]*[^\s'"<>).,;])?/g;

interface ConnectionEvents {
  status: [];
  catalog: [];
  notification: [frame: Frame];
}

/** One server as the user knows it, through any number of starts, failures and restarts. */
export class Connection extends EventEmitter<ConnectionEvents> {
  status: ConnectionStatus = { state: 'disconnected' };
  /** Outlives the session, so that what was selected is still there after a failure. */
  catalog = emptyCatalog();
  readonly source: Source;
  private launch: Launch | undefined;
  private session: Session | undefined;
  /** Counts connects and disconnects, so that a step that was overtaken can tell. */
  private attempt = 0;
  private output = '';
  private closed: Promise<unknown> = Promise.resolve();
  private readonly reading = new Map<ListName, { again: boolean; done: Promise<void> }>();

  /** @param demo how to start the bundled demo server */
  constructor(
    public saved: SavedServer,
    private readonly wire: Wire,
    private readonly demo: StdioTarget,
  ) {
    super();
    this.setMaxListeners(0);
    this.source = { connection: saved.id, view: null, link: 'server' };
  }

  get info(): ServerInfo {
    return { ...this.saved, status: this.status, launch: this.launch };
  }

  get handshake(): Handshake | undefined {
    return this.status.state === 'connected' ? this.status.handshake : undefined;
  }

  get tap(): Tap | undefined {
    return this.session?.channel.tap;
  }

  /** Connects, or restarts. Resolves once the lists are read or the attempt is over: see `status` for which. */
  async connect(): Promise<void> {
    const attempt = ++this.attempt;
    this.closeSession();
    this.output = '';
    this.setStatus({ state: 'connecting', since: Date.now(), output: [] });
    const { target } = this.saved;
    this.wire.log.event(this.source, 'connecting', maskUrl(formatTarget(target)));
    try {
      // The old process must let go of its ports and files first.
      await this.closed;
      const handshake = await this.open(attempt);
      if (attempt !== this.attempt) return;
      const { name = this.saved.name, protocolVersion } = handshake;
      this.wire.log.event(this.source, 'connected', `${name}, protocol ${protocolVersion}`, handshake);
      this.setStatus({ state: 'connected', handshake });
      await Promise.all(LIST_NAMES.map((list) => this.refresh(list)));
    } catch (error) {
      if (attempt !== this.attempt) return;
      const refusal = this.session?.channel instanceof HttpChannel ? this.session.channel.refusal : undefined;
      this.fail(refusal ?? failureOf(error));
    }
  }

  async disconnect(): Promise<void> {
    this.attempt++;
    if (this.session) this.wire.log.event(this.source, 'disconnected', 'Disconnected');
    this.closeSession();
    this.setStatus({ state: 'disconnected' });
    await this.closed;
  }

  request(method: string, params?: JsonObject, ask: Ask = {}): Promise<Outcome> {
    if (!this.session || !this.handshake) return Promise.resolve({ failure: `${this.saved.name} is not connected` });
    return this.session.request(method, params, ask);
  }

  /** The entry of a list with this name or URI, as the server sent it. */
  find(list: ListName, key: string): unknown {
    return this.catalog[list].items.find((item) => item.key === key)?.raw;
  }

  /** Reads a list again. Changes announced meanwhile cause one more read, however many they are. */
  refresh(name: ListName): Promise<void> {
    const running = this.reading.get(name);
    if (running) {
      running.again = true;
      return running.done;
    }
    const job = { again: true, done: Promise.resolve() };
    this.reading.set(name, job);
    job.done = (async () => {
      while (job.again) {
        job.again = false;
        const { session, handshake } = this;
        const isOffered = handshake?.capabilities[LISTS[name].capability] !== undefined;
        const list = isOffered ? await readList(name, (method, params) => this.request(method, params)) : { items: [] };
        if (!handshake || session !== this.session) continue;
        this.catalog = { ...this.catalog, [name]: list };
        this.emit('catalog');
      }
      this.reading.delete(name);
    })();
    return job.done;
  }

  private async open(attempt: number): Promise<Handshake> {
    const target = this.saved.target.type === 'demo' ? this.demo : this.saved.target;
    const start = (openChannel: (listener: ChannelListener) => Channel): Session => {
      if (attempt !== this.attempt) throw new Error('A later attempt took over.');
      return this.startSession(openChannel);
    };
    if (target.type === 'http') {
      this.launch = undefined;
      return start((listener) => new HttpChannel(target, this.wire, this.source, listener)).open('auto');
    }

    const launch = await prepareLaunch(target);
    this.launch = { executable: launch.executable, cwd: launch.cwd, env: maskSecrets(Object.entries(launch.env)) };
    const openChannel = (listener: ChannelListener): Channel =>
      new StdioChannel(launch, this.wire, this.source, listener);
    const first = start(openChannel);
    try {
      return await first.open('auto');
    } catch (error) {
      // Some old servers die of a method that they do not know, which looks the same as failing to start.
      if (first.hasSpoken || !(error instanceof ConnectionError) || attempt !== this.attempt) throw error;
      this.wire.log.event(this.source, 'retrying', `${error.message}. Trying once more, without the version probe`);
      await first.close();
      return start(openChannel).open('legacy');
    }
  }

  private startSession(openChannel: (listener: ChannelListener) => Channel): Session {
    const session: Session = new Session(openChannel, this.wire, {
      notified: (frame) => this.notified(frame),
      printed: (text) => session === this.session && this.printed(text),
      ended: (failure) => session === this.session && this.handshake && this.fail(failure),
    });
    return (this.session = session);
  }

  private notified(frame: Frame): void {
    const changed = /^notifications\/(\w+)\/list_changed$/.exec(frame.entry.method)?.[1];
    if (changed && this.handshake) {
      for (const name of LIST_NAMES) if (LISTS[name].capability === changed) void this.refresh(name);
    }
    this.emit('notification', frame);
  }

  private printed(text: string): void {
    if (this.status.state !== 'connecting') return;
    this.output = (this.output + text).slice(-OUTPUT_CHARACTERS);
    const plain = stripVTControlCharacters(this.output);
    const urls = plain.match(LOCAL_URL) ?? [];
    const url = urls.find((each) => /\/mcp\b/.test(each)) ?? urls.at(-1) ?? this.status.printedUrl;
    const printedUrl = url?.replace(/0\.0\.0\.0|\[::\]/, 'localhost');
    this.setStatus({ ...this.status, output: plain.trimEnd().split(/\r?\n|\r/), printedUrl });
  }

  private fail(failure: Failure): void {
    this.wire.log.event(this.source, 'failed', failure.title, failure, 'failed');
    this.closeSession(failure);
    this.setStatus({ state: 'failed', failure });
  }

  private closeSession(reason?: Failure): void {
    this.closed = Promise.all([this.closed, this.session?.close(reason)]).then(() => undefined);
    this.session = undefined;
  }

  private setStatus(status: ConnectionStatus): void {
    this.status = status;
    this.emit('status');
  }
}
