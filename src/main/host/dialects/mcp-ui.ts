// MCP-UI's `{type, messageId, payload}` messages, turned into MCP Apps messages and back.
import { at, type JsonObject, objectAt, stringAt, tryParse } from '../../../shared/json';
import { type Entry, isReply } from '../../../shared/log/entry';
import type { Log } from '../../log/log';
import { envelope, type Frame } from '../../wire/frame';
import type { Tap } from '../../wire/tap';

const HANDSHAKE_ID = 'mcp-ui';
const RENDER_DATA = 'ui-lifecycle-iframe-render-data';

function counterpartOf(type: string, payload: unknown): { method: string; params: unknown } | undefined {
  const say = (text: unknown): ReturnType<typeof counterpartOf> => ({
    method: 'ui/message',
    params: { role: 'user', content: [{ type: 'text', text }] },
  });
  switch (type) {
    case 'tool':
      return {
        method: 'tools/call',
        params: { name: at(payload, 'toolName'), arguments: at(payload, 'params') ?? {} },
      };
    case 'link':
      return { method: 'ui/open-link', params: { url: at(payload, 'url') } };
    case 'prompt':
      return say(at(payload, 'prompt'));
    case 'intent':
      return say(`Intent: ${stringAt(payload, 'intent')}. Parameters: ${JSON.stringify(at(payload, 'params') ?? {})}`);
    case 'notify':
      return { method: 'notifications/message', params: { level: 'info', data: at(payload, 'message') } };
    case 'ui-size-change':
      return {
        method: 'ui/notifications/size-changed',
        params: { width: at(payload, 'width'), height: at(payload, 'height') },
      };
    default:
      return undefined;
  }
}

/**
 * Stands between an MCP-UI page and the tap. It logs each message as it was, and the tap gets its counterpart. A page
 * that brings an adapter of its own speaks JSON-RPC, and that goes through untouched.
 */
export class McpUiAdapter {
  private speaker: 'nobody' | 'adapter' | 'page' = 'nobody';
  /** The `messageId` behind each request that we made for the page. */
  private readonly asked = new Map<unknown, unknown>();
  /** What the page sent before the host was ready for it. */
  private early: (() => void)[] | undefined = [];
  private lastId = 0;
  private context: JsonObject = {};
  private call: JsonObject = {};

  constructor(
    private readonly tap: Tap,
    private readonly log: Log,
    private readonly post: (text: string) => void,
    private readonly renderData: JsonObject | undefined,
  ) {}

  /** MCP-UI has no handshake, so we make it once the page is there. */
  shakeHands(): void {
    if (this.speaker !== 'nobody') return;
    this.speaker = 'adapter';
    const params = { protocolVersion: '2026-01-26', appInfo: { name: 'MCP-UI', version: '1' }, appCapabilities: {} };
    this.tap.pass('in', envelope({ id: HANDSHAKE_ID, method: 'ui/initialize', params }));
  }

  fromView(text: string): void {
    const message = tryParse(text);
    const type = at(message, 'jsonrpc') === undefined ? stringAt(message, 'type') : undefined;
    if (type === undefined) {
      if (at(message, 'method') === 'ui/initialize' && this.speaker === 'nobody') this.speaker = 'page';
      return void this.tap.pass('in', text, { value: message });
    }

    const payload = at(message, 'payload');
    const summary =
      ['toolName', 'url', 'prompt', 'intent', 'message'].map((key) => stringAt(payload, key)).find(Boolean) ?? '';
    const cause = this.log.append(
      this.tap.source,
      { kind: 'event', direction: 'in', method: `mcp-ui ${type}`, summary },
      text,
    );
    const take = (): void => this.take(type, at(message, 'messageId'), payload, cause);
    if (this.speaker === 'page' || !this.early) return take();
    this.early.push(take);
    this.shakeHands();
  }

  toView({ entry, text, value }: Frame): void {
    const [id, params] = [at(value, 'id'), objectAt(value, 'params')];
    if (isReply(entry) && this.asked.has(id)) {
      this.respond(
        this.asked.get(id),
        entry.kind === 'error' ? { error: at(value, 'error') } : { response: at(value, 'result') },
        entry,
      );
      return void this.asked.delete(id);
    }
    if (this.speaker !== 'adapter' || (isReply(entry) && id !== HANDSHAKE_ID)) return this.post(text);

    switch (entry.method) {
      case 'ui/initialize':
        this.context = objectAt(value, 'result', 'hostContext') ?? {};
        this.tap.pass('in', envelope({ method: 'ui/notifications/initialized' }));
        for (const take of this.early?.splice(0) ?? []) take();
        this.early = undefined;
        return;
      case 'ui/notifications/tool-input':
      case 'ui/notifications/tool-input-partial':
        this.call = { ...this.call, toolInput: params?.arguments };
        return this.sendRenderData(undefined, entry);
      case 'ui/notifications/tool-result':
        this.call = { ...this.call, toolOutput: params };
        return this.sendRenderData(undefined, entry);
      case 'ui/notifications/host-context-changed':
        this.context = { ...this.context, ...params };
        return this.sendRenderData(undefined, entry);
      case 'ui/notifications/tool-cancelled':
        return this.send({ type: 'ui-lifecycle-tool-cancelled', payload: params }, entry);
      case 'ui/resource-teardown':
        this.send({ type: 'ui-lifecycle-teardown', payload: params }, entry);
        return void this.tap.pass('in', envelope({ id, result: {} }));
    }
  }

  private take(type: string, messageId: unknown, payload: unknown, cause: Entry): void {
    if (type === 'ui-lifecycle-iframe-ready' || type === 'ui-request-render-data')
      return this.sendRenderData(messageId, cause);
    if (messageId !== undefined) this.send({ type: 'ui-message-received', messageId }, cause);

    const counterpart = counterpartOf(type, payload);
    if (!counterpart)
      return this.respond(messageId, { error: { message: `MCP Apps has no counterpart of ${type}` } }, cause);
    const id = counterpart.method.includes('notifications/') ? undefined : `${HANDSHAKE_ID}-${++this.lastId}`;
    if (id) this.asked.set(id, messageId);
    this.tap.pass('in', envelope({ id, ...counterpart }), { cause });
    if (!id) this.respond(messageId, { response: {} }, cause);
  }

  private respond(messageId: unknown, outcome: JsonObject, cause: Entry): void {
    if (messageId !== undefined)
      this.send({ type: 'ui-message-response', messageId, payload: { messageId, ...outcome } }, cause);
  }

  private sendRenderData(messageId: unknown, cause: Entry): void {
    const { theme, locale, displayMode, viewState: widgetState } = this.context;
    const maxHeight = at(this.context, 'containerDimensions', 'maxHeight');
    const renderData = { ...this.call, widgetState, theme, locale, displayMode, maxHeight, ...this.renderData };
    this.send({ type: RENDER_DATA, messageId, payload: { renderData } }, cause);
  }

  private send(message: JsonObject & { type: string }, cause: Entry): void {
    const text = JSON.stringify(message);
    this.log.append(
      this.tap.source,
      { kind: 'event', direction: 'out', method: `mcp-ui ${message.type}`, summary: '', cause },
      text,
    );
    this.post(text);
  }
}
