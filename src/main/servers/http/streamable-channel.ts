import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { at, stringAt, tryParse } from '../../../shared/json';
import { MAX_FRAME_BYTES } from '../../../shared/limits';
import type { Failure } from '../../../shared/servers';
import { clip } from '../../../shared/text';
import { type Frame, idOf } from '../../wire/frame';
import { Tap } from '../../wire/tap';
import type { Wire } from '../../wire/wire';
import { type Channel, type ChannelListener, refuseOversize } from '../channel';
import { ConnectionError } from '../failure';
import type { Oversize } from '../lines';
import { EventStream } from './event-stream';
import { bodyOf, type Exchanged, type HttpClient, isEventStream } from './http-client';
import { isRefused, networkFailure, notMcpFailure, statusFailure } from './http-failure';

const GOODBYE_MS = 1000;

/**
 * Streamable HTTP. The SDK's transport builds the requests, keeps the session and resumes streams. The tap sits in its
 * `fetch` and takes every message out of the responses, so the SDK never parses a body that could hide one.
 */
export class StreamableChannel implements Channel {
  readonly name = 'Streamable HTTP';
  readonly tap: Tap;
  /** The last refusal. The SDK's own errors leave out what the user needs of it. */
  refusal: Failure | undefined;
  /** Whether the last refusal was one that a server of the older SSE transport gives. */
  mayBeSse = false;
  private hadStream = false;
  private current: StreamableHTTPClientTransport | undefined;
  private lastPost: RequestInit = {};
  private closing: Promise<void> | undefined;

  constructor(
    private readonly http: HttpClient,
    private readonly wire: Wire,
    private readonly listener: ChannelListener,
  ) {
    this.tap = new Tap(wire.log, wire.interceptor, http.source, {
      // A failure to send what the user wrote is in the log, and nothing else waits for it.
      out: (frame) => void this.exchange(http.target.url, withBody(this.lastPost, frame), frame).catch(() => undefined),
      in: (frame) => listener.received(frame),
    });
  }

  transport(): Transport {
    return (this.current = new StreamableHTTPClientTransport(new URL(this.http.target.url), {
      requestInit: { headers: this.http.target.headers },
      fetch: (url, init = {}) => this.fetch(String(url), init),
    }));
  }

  close(): Promise<void> {
    this.tap.close();
    return (this.closing ??= (async () => {
      await Promise.race([this.current?.terminateSession().catch(() => undefined), sleep(GOODBYE_MS)]);
      await this.current?.close();
      await this.http.close();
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
    try {
      const exchanged = await this.http.send(url, init, sent?.entry);
      const { response } = exchanged;
      if (!isEventStream(response) || !response.body)
        return this.takeBody(url, init, exchanged, await bodyOf(response, MAX_FRAME_BYTES), sent);
      exchanged.log();
      this.hadStream ||= init.method === 'GET';
      return new Response(this.follow(response.body, sent), response);
    } catch (error) {
      if (init.signal?.aborted) throw error;
      this.refusal = error instanceof ConnectionError ? error.failure : networkFailure(url, error);
      this.mayBeSse = false;
      this.tap.pairing.giveUp('out', sent?.entry.id ?? null, 'unanswered');
      if (isRefused(error)) this.listener.vanished(this.refusal);
      throw new ConnectionError(this.refusal);
    }
  }

  /** The spec says 404. Many servers answer 400, and a server with no stream says 404 to every GET. */
  private hasLostSession({ method, headers }: RequestInit, { status }: Response, body: string): boolean {
    const counts = method === 'POST' || (method === 'GET' && this.hadStream);
    return (
      counts &&
      new Headers(headers).has('mcp-session-id') &&
      (status === 404 || (status === 400 && /session|not initialized/i.test(body)))
    );
  }

  private takeBody(
    url: string,
    init: RequestInit,
    { response, log }: Exchanged,
    body: string | Oversize,
    sent: Frame | undefined,
  ): Response {
    const text = typeof body === 'string' ? body : body.head;
    const value = tryParse(text);
    const isJson = /^application\/json/i.test(response.headers.get('content-type') ?? '');
    const isRpcRefusal = response.status === 400 && sent?.entry.id != null && idOf(at(value, 'id')) === sent.entry.id;
    const holdsMessages = text !== '' && ((response.ok && isJson) || isRpcRefusal);
    log(holdsMessages ? undefined : text);
    this.mayBeSse = [400, 404, 405].includes(response.status) && !isRpcRefusal;
    if (this.hasLostSession(init, response, text))
      this.listener.vanished({ title: 'The server has forgotten the session', detail: clip(text, 4000) });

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
        await events.read(body, () => this.wire.log.backlog());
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
