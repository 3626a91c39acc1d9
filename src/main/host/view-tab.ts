import { EventEmitter } from 'node:events';
import {
  getPreferredDisplayMode,
  getViewDisplayModes,
  type McpUiResourceMeta,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import { dimensionsFor, type DisplayMode, offeredModes } from '../../shared/host/context';
import { type Policy, type PolicyEdit, policyFor } from '../../shared/host/csp';
import type { TabInfo } from '../../shared/host/tabs';
import { at, isObject, type JsonObject } from '../../shared/json';
import type { Entry } from '../../shared/log/entry';
import { formatBytes } from '../../shared/text';
import type { Connection } from '../servers/connection';
import type { ToolCall } from '../servers/tool-call';
import { deliverCall } from './delivery';
import type { HostServices, Sandbox } from './ports';
import { nextTabId, type Tab } from './tab';
import { readTemplate, type Template, TemplateError } from './template';
import { ViewFrame } from './view-frame';
import { ViewHost } from './view-host';
import type { ViewOwner } from './view-requests';

interface ViewTabEvents {
  change: [];
  /** These three follow each document, in this order. */
  opened: [entry: Entry];
  template: [template: Template | TemplateError];
  initialized: [];
  'close-requested': [];
  closed: [];
}

/** One tool's View, through any number of calls and reloads. */
export class ViewTab extends EventEmitter<ViewTabEvents> implements Tab, ViewOwner {
  readonly id = nextTabId();
  readonly frame: ViewFrame;
  host: ViewHost | undefined;
  viewState: JsonObject | null = null;
  private template: Template | undefined;
  private edit: PolicyEdit | undefined;
  /** Undefined until the resource has had its say. */
  private mode: DisplayMode | undefined;
  /** Counts restarts, so that one that was overtaken can tell. */
  private generation = 0;
  private cleared: Promise<void> = Promise.resolve();

  constructor(
    private readonly services: HostServices,
    readonly connection: Connection,
    sandbox: Sandbox,
    public call: ToolCall,
  ) {
    super();
    this.frame = new ViewFrame(sandbox, services);
    this.frame.on('change', () => this.emit('change'));
    sandbox.on('pane', () => this.changed());
    sandbox.on('leave-mode', () => this.requestMode('inline'));
    sandbox.on('reloading', () => {
      this.host?.close();
      this.frame.begin(connection.saved.id);
      this.emit('opened', services.log.event(this.frame.source, 'opened', 'The View reloaded itself'));
      if (this.template) this.attachHost(this.template);
    });
  }

  get title(): string {
    return this.call.name;
  }

  get info(): TabInfo {
    const { template, frame, edit } = this;
    return {
      ...frame.info,
      id: this.id,
      server: this.connection.saved.id,
      tool: this.call.name,
      initialized: this.host?.state === 'initialized',
      mode: this.mode ?? 'inline',
      modes: this.modes(),
      resource: template && { uri: template.uri, ui: template.ui, source: template.source },
      policy: template && this.policy(),
      edit,
      viewTools: this.host?.tools.listed ?? [],
    };
  }

  /** Shows a call, in a View that starts with no state. */
  show(call: ToolCall): Promise<void> {
    return this.restart('The tool was called again', () => {
      this.call = call;
      this.viewState = null;
    });
  }

  /** Loads the View again with the same input and result. The tool is not called. */
  reload(): Promise<void> {
    return this.restart('The View is reloading');
  }

  editPolicy(edit: PolicyEdit): Promise<void> {
    return this.restart('The policy was changed', () => (this.edit = edit));
  }

  async close(): Promise<void> {
    this.generation++;
    await this.clear('The View was closed');
    this.frame.sandbox.dispose();
    this.emit('closed');
  }

  context(): JsonObject {
    const { context, fitPane } = this.services.settings();
    const displayMode = this.mode ?? 'inline';
    return {
      toolInfo: { id: this.call.requestId, tool: this.call.tool },
      ...context,
      displayMode,
      containerDimensions: dimensionsFor(context, displayMode, this.frame.sandbox.pane, fitPane),
    };
  }

  requestMode(mode: DisplayMode): DisplayMode {
    if (this.modes().includes(mode)) {
      this.mode = mode;
      this.changed();
    } else {
      const reason = offeredModes(this.services.settings().context).includes(mode)
        ? 'the View does not list it among its display modes'
        : 'the host does not offer it';
      const summary = `The View stays ${this.mode}, and not ${mode}: ${reason}`;
      this.services.log.event(this.frame.source, 'display-mode', summary, { mode }, 'warning');
    }
    return this.mode ?? 'inline';
  }

  reportHeight(height: unknown): void {
    this.frame.reportHeight(height);
  }

  requestClose(): void {
    this.emit('close-requested');
  }

  /** Brings the frame and the View up to date with the settings, the mode and the pane. */
  changed(): void {
    const modes = this.modes();
    if (this.mode && !modes.includes(this.mode)) this.mode = modes[0] ?? 'inline';
    this.frame.show({
      context: this.context(),
      emulate: this.services.settings().emulate,
      title: this.title,
      border: at(this.template?.ui, 'prefersBorder'),
      adjustable: true,
    });
    this.host?.syncContext();
  }

  private get declared(): McpUiResourceMeta | undefined {
    return isObject(this.template?.ui) ? this.template.ui : undefined;
  }

  private modes(): DisplayMode[] {
    const supported = getViewDisplayModes(this.declared, this.host?.appCapabilities);
    return offeredModes(this.services.settings().context).filter((mode) => supported?.includes(mode) ?? true);
  }

  private policy(): Policy {
    const policy = policyFor(this.template?.ui, this.edit);
    if (!this.services.settings().opaqueOrigin) return policy;
    return { ...policy, sandbox: policy.sandbox.filter((flag) => flag !== 'allow-same-origin') };
  }

  private async restart(reason: string, prepare?: () => void): Promise<void> {
    const generation = ++this.generation;
    await this.clear(reason);
    prepare?.();
    if (generation !== this.generation) return;

    const { connection, frame, services } = this;
    const opened = services.log.event(frame.begin(connection.saved.id), 'opened', this.title);
    this.emit('opened', opened);
    this.changed();
    // With the server gone, the last copy still lets the user try another context or policy.
    const template =
      this.template && !connection.handshake ? this.template : await readTemplate(connection, this.call.tool, opened);
    if (generation !== this.generation) return;
    if (template instanceof TemplateError) {
      this.template = undefined;
      services.log.event(frame.source, 'failed', template.message, {}, 'failed');
      this.emit('template', template);
      return;
    }
    this.template = template;
    this.mode ??= getPreferredDisplayMode(this.declared, offeredModes(services.settings().context)) ?? 'inline';
    const consent = async (permission: string): Promise<boolean> =>
      (await services.user.ask({ kind: 'permission', from: this.title, permission })) !== null;
    await frame.load({ ...this.attachHost(template), html: template.html, consent });
  }

  private attachHost(template: Template): Policy {
    const { uri, html, sha256, ui } = template;
    const { connection, frame, services } = this;
    const policy = this.policy();
    const facts = { tool: this.title, uri, sha256, ui, policy, html: html.toString() };
    services.log.event(frame.source, 'document', `${uri} (${formatBytes(html.length)})`, facts);

    const post = (text: string): void => frame.sandbox.post(text);
    this.host = new ViewHost(services, { source: frame.source, owner: this, connection, policy, post });
    frame.tap = this.host.tap;
    this.changed();
    this.emit('template', template);
    void this.host.initialized.then(() => this.emit('initialized'));
    void deliverCall(this.host, this.call, services);
    return policy;
  }

  /** Takes down the present document, after any earlier taking down has finished. */
  private clear(reason: string): Promise<void> {
    return (this.cleared = this.cleared.then(async () => {
      if (!this.host) return;
      if (!this.frame.isDead) await this.host.tearDown(reason);
      await this.frame.unload();
      this.host.close();
      this.host = undefined;
      this.services.log.event(this.frame.source, 'closed', reason);
    }));
  }
}
