import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { at, stringAt, tryParse } from '../../shared/json';
import { MAX_FRAME_BYTES } from '../../shared/limits';
import type { Failure, HttpTarget } from '../../shared/servers';
import type { Source } from '../log/log';
import { type Frame, idOf } from '../wire/frame';
import { Tap } from '../wire/tap';
import type { Wire } from '../wire/wire';
import { type Channel, type ChannelListener, refuseOversize } from './channel';
import { EventStream } from './event-stream';
import { ConnectionError } from './failure';
import { networkFailure, notMcpFailure, statusFailure } from './http-failure';
import { beginExchange } from './http-log';
import { BoundedText, type Oversize } from './lines';

const GOODBYE_MS = 1000;

/**
 * Streamable HTTP. The SDK's transport builds the requests, keeps the session and resumes streams. The tap sits in its
 * `fetch` and takes every message out of the responses, so the SDK never parses a body that could hide one.
 */
export class HttpChannel implements Channel {
  readonly tap: Tap;
  /** The last refusal. The SDK's own errors leave out what the user needs of it. */
  refusal: Failure | undefined;
  private current: StreamableHTTPClientTransport | undefined;
  private lastPost: RequestInit = {};
  private closing: Promise<void> | undefined;

  constructor(
    private readonly target: HttpTarget,
    private readonly wire: Wire,
    source: Source,
    private readonly listener: ChannelListener,
  ) {
    this.tap = new Tap(wire.log, wire.interceptor, source, {
      // A failure to send what the user wrote is in the log, and nothing else waits for it.
      out: (frame) => void this.exchange(target.url, withBody(this.lastPost, frame), frame).catch(() => undefined),
      in: (frame) => listener.received(frame),
    });
  }

  transport(): Transport {
    return (this.current = new StreamableHTTPClientTransport(new URL(this.target.url), {
      requestInit: { headers: this.target.headers },
      fetch: (url, init = {}) => this.fetch(String(url), init),
    }));
  }

  close(): Promise<void> {
    this.tap.close();
    return (this.closing ??= (async () => {
      await Promise.race([this.current?.terminateSession().catch(() => undefined), sleep(GOODBYE_MS)]);
      await this.current?.close();
    })());
  }

  private async fetch(url: string, init: RequestInit): Promise<Response> {
    if (typeof init.body !== 'string') return this.exchange(url, init);
    const text = init.body;
    const value = tryParse(text);
    const cause = at(value, 'method') === undefined ? undefined : this.listener.causeOf(at(value, 'id'));
    this.lastPost = { ...init, signal: null };
    const frame = await new Promise<Frame | null>((exit) => this.tap.pass('out', text, { value, cause, exit }));
    if (!frame) return new Response(null, { status: 202 });
    return this.exchange(url, frame.text === text ? init : withBody(init, frame), frame);
  }

  private async exchange(url: string, init: RequestInit, sent?: Frame): Promise<Response> {
    const logExchange = beginExchange(this.wire.log, this.tap.source, url, init, sent?.entry);
    try {
      const response = await fetch(url, init);
      if (response.ok && response.body && /^text\/event-stream/i.test(response.headers.get('content-type') ?? '')) {
        logExchange({ response });
        return new Response(this.follow(response.body, sent), response);
      }
      const body = new BoundedText(MAX_FRAME_BYTES);
      for await (const chunk of response.body ?? []) body.add(Buffer.from(chunk));
      return this.takeBody(url, response, body.take(), sent, logExchange);
    } catch (error) {
      if (init.signal?.aborted) throw error;
      const failure = networkFailure(url, error);
      logExchange({ error: `${failure.title}: ${failure.detail}` });
      this.tap.pairing.giveUp('out', sent?.entry.id ?? null, 'unanswered');
      throw new ConnectionError((this.refusal = failure));
    }
  }

  private takeBody(
    url: string,
    response: Response,
    body: string | Oversize,
    sent: Frame | undefined,
    logExchange: ReturnType<typeof beginExchange>,
  ): Response {
    const text = typeof body === 'string' ? body : body.head;
    const value = tryParse(text);
    const isJson = /^application\/json/i.test(response.headers.get('content-type') ?? '');
    const isRpcRefusal = response.status === 400 && sent?.entry.id != null && idOf(at(value, 'id')) === sent.entry.id;
    const holdsMessages = text !== '' && ((response.ok && isJson) || isRpcRefusal);
    logExchange({ response, body: holdsMessages ? undefined : text });

    if (!response.ok) this.refusal = statusFailure(url, response, text);
    if (!response.ok && !isRpcRefusal) {
      if (response.status >= 400) this.tap.pairing.giveUp('out', sent?.entry.id ?? null, 'unanswered');
      return new Response(text || null, response);
    }
    if (holdsMessages) this.takeMessage(body, value);
    // 202 says that the reply comes another way.
    if (response.status !== 202) this.failIfUnanswered(sent, notMcpFailure(url, response, text));
    return new Response(null, { status: 202, headers: response.headers });
  }

  /** Passes a stream's events to the tap. The SDK gets only what it needs to resume a stream that ends too soon. */
  private follow(body: ReadableStream<Uint8Array>, sent: Frame | undefined): ReadableStream<Uint8Array> {
    let hasReplied = false;
    const events = new EventStream(MAX_FRAME_BYTES, (data, type) => {
      if (type !== 'message') this.wire.log.event(this.tap.source, 'sse', `An event of type ${type}`, { data });
      else hasReplied = this.takeMessage(data) || hasReplied;
    });
    return new ReadableStream({
      start: async (controller) => {
        try {
          for await (const chunk of body) {
            events.push(Buffer.from(chunk));
            await this.wire.log.backlog();
          }
        } catch {
          // A broken stream is treated like one that ended.
        }
        // The SDK would resume a finished stream, since it saw no reply in it. Left open, this one is collected.
        if (hasReplied || this.closing) return;
        if (events.lastId === undefined) this.failIfUnanswered(sent, { title: 'The response ended with no reply' });
        if (events.retry !== undefined) controller.enqueue(Buffer.from(`retry: ${events.retry}\n\n`));
        if (events.lastId !== undefined) controller.enqueue(Buffer.from(`id: ${events.lastId}\ndata: \n\n`));
        controller.close();
      },
    });
  }

  /** @returns whether the message was a reply */
  private takeMessage(message: string | Oversize, value?: unknown): boolean {
    if (typeof message === 'string') return this.tap.pass('in', message, { value }).entry.pair !== null;
    refuseOversize(this.wire.log, this.tap, this.listener, message);
    return false;
  }

  private failIfUnanswered(sent: Frame | undefined, failure: Failure): void {
    if (sent?.entry.status !== 'pending') return;
    this.refusal = failure;
    this.listener.lost(at(sent.value, 'id'), failure);
  }
}

/** The request for a frame that the user wrote. Modern servers refuse one whose headers contradict its body. */
function withBody(init: RequestInit, { text, value }: Frame): RequestInit {
  const headers = new Headers(init.headers);
  if (headers.has('mcp-method')) {
    const mirrored = {
      'mcp-method': stringAt(value, 'method'),
      'mcp-name': stringAt(value, 'params', 'name') ?? stringAt(value, 'params', 'uri'),
    };
    for (const [name, header] of Object.entries(mirrored)) {
      if (header === undefined) headers.delete(name);
      else headers.set(name, /^[!-~]+$/.test(header) ? header : `=?base64?${Buffer.from(header).toString('base64')}?=`);
    }
  }
  return { ...init, headers, body: text };
}
