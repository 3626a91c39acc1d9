import { Client } from '@modelcontextprotocol/client';
import { APPS_CAPABILITY } from '../../shared/host/ui-meta';
import { at, type JsonObject } from '../../shared/json';
import type { Failure, Handshake } from '../../shared/servers';
import { IDENTITY } from '../identity';
import { NEVER } from '../wire/clock';
import type { Frame } from '../wire/frame';
import type { Wire } from '../wire/wire';
import type { Channel, ChannelListener } from './channel';
import { type Ask, Exchanges, type Outcome } from './exchanges';
import { ConnectionError } from './failure';

/** How long the version probe may go unanswered before the older handshake is tried. */
const PROBE_PATIENCE_MS = 2500;
const UNSUPPORTED_VERSION = -32022;

export interface SessionListener {
  notified(frame: Frame): void;
  printed(text: string): void;
  ended(failure: Failure): void;
}

/** One MCP conversation with one running server, from the handshake to the end. */
export class Session {
  readonly channel: Channel;
  /** Whether the server has sent any message at all. */
  hasSpoken = false;
  private readonly exchanges: Exchanges;
  private client: Client | undefined;
  private probeAnswer: Frame | undefined;
  private ending: Failure | undefined;

  constructor(
    openChannel: (listener: ChannelListener) => Channel,
    private readonly wire: Wire,
    listener: SessionListener,
  ) {
    this.exchanges = new Exchanges(wire.clock, (id, status) => this.channel.tap.pairing.giveUp('out', id, status));
    this.channel = openChannel({
      causeOf: (id) => this.exchanges.causeOf(id),
      lost: (id, failure) => this.exchanges.fail(id, failure),
      printed: listener.printed,
      received: (frame) => {
        this.hasSpoken = true;
        if (frame.entry.method === 'server/discover') this.probeAnswer = frame;
        this.exchanges.receive(frame);
        if (frame.entry.kind === 'notification') listener.notified(frame);
      },
      ended: (failure) => {
        listener.ended(failure);
        void this.close(failure);
      },
    });
  }

  /** Settles on one protocol era. `legacy` sends no version probe. */
  async open(mode: 'auto' | 'legacy'): Promise<Handshake> {
    let gaveUpOnProbe = false;
    const patience = this.wire.clock.after(PROBE_PATIENCE_MS, () => {
      const probe = this.channel.tap.pairing.pending('out').find(({ method }) => method === 'server/discover');
      if (!probe?.id) return;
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

  request(method: string, params: JsonObject | undefined, ask: Ask): Promise<Outcome> {
    if (!this.client || this.ending) return Promise.resolve({ failure: this.ending?.title ?? 'Not connected yet' });
    return this.exchanges.request(this.client, method, params, ask);
  }

  close(reason: Failure = { title: 'The server was disconnected' }): Promise<void> {
    this.ending ??= reason;
    const closed = this.channel.close();
    this.exchanges.failAll(reason.title);
    return closed;
  }

  private async handshake(mode: 'auto' | 'legacy'): Promise<Handshake> {
    const client = new Client(IDENTITY, {
      capabilities: APPS_CAPABILITY,
      versionNegotiation: { mode, probe: { timeoutMs: NEVER } },
    });
    await client.connect(this.exchanges.attach(this.channel.transport()), { timeout: NEVER });
    this.client = client;

    const capabilities = client.getServerCapabilities() ?? {};
    const era = client.getProtocolEra() === 'modern' ? 'modern' : 'legacy';
    const changes = {
      ...(capabilities.tools?.listChanged && { toolsListChanged: true }),
      ...(capabilities.resources?.listChanged && { resourcesListChanged: true }),
      ...(capabilities.prompts?.listChanged && { promptsListChanged: true }),
    };
    if (era === 'modern' && Object.keys(changes).length > 0) {
      // The newer era sends changes only to subscribers. A refusal is in the log.
      client.listen(changes, { timeout: NEVER }).catch(() => undefined);
    }
    const { name, version } = client.getServerVersion() ?? {};
    const protocolVersion = client.getNegotiatedProtocolVersion() ?? '';
    return { era, protocolVersion, name, version, capabilities, instructions: client.getInstructions() };
  }
}
