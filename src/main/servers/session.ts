import { Client, LOG_LEVEL_META_KEY } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { APPS_CAPABILITY } from '../../shared/host/ui-meta';
import { at, type JsonObject, objectAt } from '../../shared/json';
import {
  DEFAULT_TIMEOUT_MS,
  type Failure,
  type Handshake,
  MODERN_VERSION,
  type ServerOptions,
} from '../../shared/servers';
import { IDENTITY } from '../identity';
import { type Clock, NEVER } from '../wire/clock';
import type { Frame } from '../wire/frame';
import { type Answerer, ANSWERING_CAPABILITIES } from './answers';
import type { Channel, ChannelListener } from './channel';
import { type Ask, Exchanges, type Outcome } from './exchanges';
import { ConnectionError } from './failure';
import { followUp } from './follow-up';
/** How long the version probe may go unanswered before the older handshake is tried. */
const PROBE_PATIENCE_MS = 2500;
const UNSUPPORTED_VERSION = -32022;

export interface SessionOwner extends Pick<ChannelListener, 'printed' | 'ended' | 'vanished'> {
  notified(frame: Frame): void;
  options(): ServerOptions;
  answer: Answerer;
  /** Whether there is a user to answer the server's requests. */
  isAttended: boolean;
}

/** One MCP conversation with one running server, from the handshake to the end. */
export class Session {
  readonly channel: Channel;
  /** Whether the server has sent any message at all. */
  hasSpoken = false;
  client: Client | undefined;
  private readonly exchanges: Exchanges;
  private readonly over = new AbortController();
  private probeAnswer: Frame | undefined;
  private ending: Failure | undefined;

  constructor(
    openChannel: (listener: ChannelListener) => Channel,
    private readonly clock: Clock,
    private readonly owner: SessionOwner,
  ) {
    this.exchanges = new Exchanges(clock, (id, status) => this.channel.tap.pairing.giveUp('out', id, status));
    this.channel = openChannel({
      causeOf: (id) => this.exchanges.causeOf(id),
      lost: (id, failure) => this.exchanges.fail(id, failure),
      printed: owner.printed,
      vanished: owner.vanished,
      received: (frame) => {
        this.hasSpoken = true;
        if (frame.entry.method === 'server/discover') this.probeAnswer = frame;
        this.exchanges.receive(frame);
        if (frame.entry.kind === 'notification') owner.notified(frame);
      },
      ended: (failure) => {
        owner.ended(failure);
        void this.close(failure);
      },
    });
  }

  get ended(): AbortSignal {
    return this.over.signal;
  }

  get isModern(): boolean {
    return this.client?.getProtocolEra() === 'modern';
  }

  /** Settles on one protocol era. `legacy` sends no version probe. A pinned version wins over the mode. */
  async open(mode: 'auto' | 'legacy'): Promise<Handshake> {
    let gaveUpOnProbe = false;
    const patience = this.clock.after(PROBE_PATIENCE_MS, () => {
      const probe = this.channel.tap.pairing.pending('out').find(({ method }) => method === 'server/discover');
      if (!probe?.id || this.owner.options().protocol) return;
      gaveUpOnProbe = true;
      this.exchanges.fail(JSON.parse(probe.id), { title: 'The version probe was not answered' });
    });
    try {
      return await this.handshake(mode).catch((error: unknown) => {
        // A slow starter reads the probe and the older handshake together, and may know only the newer era.
        const isModern =
          at(this.probeAnswer?.value, 'result') !== undefined || at(error, 'code') === UNSUPPORTED_VERSION;
        if (gaveUpOnProbe && isModern && !this.ending) return this.handshake('auto');
        throw error;
      });
    } catch (error) {
      throw this.ending ? new ConnectionError(this.ending) : error;
    } finally {
      patience.cancel();
    }
  }

  request(method: string, params: JsonObject | undefined, ask: Ask = {}): Promise<Outcome> {
    return followUp(
      { send: this.send, answer: this.owner.answer, clock: this.clock, ended: this.ended },
      method,
      params,
      ask,
    );
  }

  close(reason: Failure = { title: 'The server was disconnected' }): Promise<void> {
    this.ending ??= reason;
    const closed = this.channel.close();
    this.exchanges.failAll(reason.title);
    this.over.abort(reason.title);
    return closed;
  }

  private readonly send = (method: string, params: JsonObject | undefined, ask: Ask): Promise<Outcome> => {
    const { client, ending } = this;
    if (!client || ending) return Promise.resolve({ failure: ending?.title ?? 'Not connected yet' });
    const { timeoutMs, logLevel } = this.owner.options();
    // In the newer era a server logs only for a request that names a level.
    const namesLevel = this.isModern && client.getServerCapabilities()?.logging;
    const sent = namesLevel
      ? { ...params, _meta: { [LOG_LEVEL_META_KEY]: logLevel ?? 'debug', ...objectAt(params, '_meta') } }
      : params;
    return this.exchanges.request(client, method, sent, ask, ask.timeoutMs ?? timeoutMs ?? DEFAULT_TIMEOUT_MS);
  };

  private async handshake(mode: 'auto' | 'legacy'): Promise<Handshake> {
    const { protocol, withoutApps } = this.owner.options();
    const isLegacyPin = protocol && protocol !== MODERN_VERSION;
    const client = new Client(IDENTITY, {
      capabilities: { ...(!withoutApps && APPS_CAPABILITY), ...(this.owner.isAttended && ANSWERING_CAPABILITIES) },
      extensions: [new TasksClientExtension()],
      // The further rounds of a request are ours to send, so that each has its reply and its timeout.
      inputRequired: { autoFulfill: false },
      versionNegotiation: {
        mode: isLegacyPin ? 'legacy' : protocol ? { pin: protocol } : mode,
        probe: { timeoutMs: NEVER },
      },
      ...(isLegacyPin && { supportedProtocolVersions: [protocol] }),
    });
    client.fallbackRequestHandler = ({ method, params }, { mcpReq }) =>
      this.owner.answer(method, params, AbortSignal.any([mcpReq.signal, this.ended]));
    await client.connect(this.exchanges.attach(this.channel.transport()), { timeout: NEVER });
    this.client = client;

    const { name, version } = client.getServerVersion() ?? {};
    return {
      era: this.isModern ? 'modern' : 'legacy',
      transport: this.channel.name,
      protocolVersion: client.getNegotiatedProtocolVersion() ?? '',
      name,
      version,
      capabilities: client.getServerCapabilities() ?? {},
      instructions: client.getInstructions(),
    };
  }
}
