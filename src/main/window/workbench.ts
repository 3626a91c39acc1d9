import { join } from 'node:path';
import type { BrowserWindow } from 'electron';
import type { Size } from '../../shared/host/context';
import type { HostSettings } from '../../shared/host/settings';
import { viewLinkOf } from '../../shared/host/ui-meta';
import type { Focus } from '../../shared/ipc';
import { objectAt, parseObject, sameJson, stringAt } from '../../shared/json';
import type { WindowInvocation } from '../cli/arguments';
import { Doctor } from '../doctor/doctor';
import { Engine } from '../engine';
import { contextProblems } from '../host/context-check';
import { ViewTab } from '../host/view-tab';
import { DEMO_SERVER, LOG_WORKER } from '../paths';
import type { Connection } from '../servers/connection';
import { Registry, SERVERS_FILE } from '../servers/registry';
import { ToolCall } from '../servers/tool-call';
import { JsonFile } from '../storage/json-file';
import { createAppWindow } from './app-window';
import { Debugger } from './debugger';
import { Desk } from './desk';
import { Preferences } from './preferences';
import { Publisher } from './publisher';
import { Recordings } from './recordings';
import { Stage } from './stage';

/** How long a View gets for a stage before it is called failed. It may still recover. */
export const STAGE_TIMEOUT_MS = 5000;
/** The servers are ended after this long, whatever the Views do. */
const CLOSE_VIEWS_MS = 4000;

/** Everything behind the window, and the wiring that keeps the window told. */
export class Workbench {
  readonly desk = new Desk(() => this.window);
  readonly preferences: Preferences;
  readonly engine: Engine;
  readonly registry: Registry;
  readonly window: BrowserWindow;
  readonly stage: Stage;
  readonly doctor: Doctor;
  readonly debug: Debugger;
  readonly recordings: Recordings;
  readonly publisher: Publisher;
  /** The latest call of each tool of each server. */
  private readonly calls = new Map<string, ToolCall>();
  private focus: Focus | null = null;
  /** A command line whose config had variables to ask for. */
  private awaitingImport: WindowInvocation | undefined;
  private logVersion = 0;

  constructor(home: string) {
    const warn = (message: string): void => this.desk.tell('error', message);
    const serversFile = new JsonFile(join(home, 'servers.json'), SERVERS_FILE, warn);
    const preferences = (this.preferences = new Preferences(join(home, 'settings.json'), warn));
    const engine = (this.engine = new Engine(LOG_WORKER, {
      folder: join(home, 'runs'),
      capBytes: preferences.value.diskCapBytes,
    }));
    const registry = (this.registry = new Registry(serversFile.value.servers, engine, DEMO_SERVER));
    this.window = createAppWindow();
    const { log, clock, interceptor } = engine;
    const stage = (this.stage = new Stage(this.window, {
      log,
      clock,
      interceptor,
      user: this.desk,
      settings: () => preferences.host,
    }));

    const doctor = (this.doctor = new Doctor(
      engine,
      { timeoutMs: STAGE_TIMEOUT_MS, interactive: true },
      () => registry.all,
    ));
    this.debug = new Debugger(interceptor, registry, stage, preferences);
    this.recordings = new Recordings(engine.store, registry, this.desk, this.window);

    const publisher = (this.publisher = new Publisher(this.window.webContents, {
      servers: () => registry.all.map(({ info }) => info),
      catalogs: () => Object.fromEntries(registry.all.map(({ saved, catalog }) => [saved.id, catalog])),
      calls: () => [...this.calls.values()].map(({ info }) => info),
      stage: () => ({
        tabs: stage.tabs.map((tab) => ({
          ...tab.info,
          stages: tab instanceof ViewTab ? doctor.examinationOf(tab)?.stages : undefined,
        })),
        active: stage.active?.tab.id ?? null,
      }),
      host: () => ({
        settings: preferences.host,
        problems: contextProblems(preferences.host.context),
        presets: preferences.value.presets,
      }),
      problems: () => doctor.problems,
      questions: () => this.desk.questions,
      notices: () => this.desk.notices,
      logVersion: () => ++this.logVersion,
      focus: () => this.focus,
      debugger: () => this.debug.state,
      transfer: () => this.recordings.transfer,
    }));

    registry.on('saved', () => {
      serversFile.save({ servers: registry.all.map(({ saved }) => saved) });
      publisher.touch('servers', 'catalogs', 'problems');
    });
    registry.on('status', () => publisher.touch('servers'));
    registry.on('catalog', () => publisher.touch('catalogs', 'problems'));
    doctor.on('change', () => publisher.touch('stage', 'problems'));
    stage.on('tab', (tab) => doctor.watch(tab));
    stage.on('change', () => publisher.touch('stage'));
    stage.on('dragged', (size) => this.resizeFrame(size));
    preferences.on('change', (before) => this.applyHostSettings(before));
    this.desk.on('change', () => publisher.touch('questions', 'notices'));
    interceptor.on('change', () => publisher.touch('debugger'));
    this.recordings
      .on('change', () => publisher.touch('transfer'))
      .on('opened', (run) => this.show({ on: 'run', run }));
    engine.store.on('news', (news) => {
      if (news.type === 'failing') warn(`The log cannot be written: ${news.reason}. Traffic goes on, unrecorded.`);
      // A request that arrives behind a held message moves the View's deadline.
      if (interceptor.held.length > 0) publisher.touch('debugger');
      if (news.type !== 'progress') publisher.touch('logVersion');
    });
  }

  /** Does what the command line asks. */
  async obey(invocation: WindowInvocation): Promise<void> {
    const { target, name, unresolved, call, args, breaks = [], recording } = invocation;
    for (const method of breaks) this.debug.breakOn(method);
    if (recording) await this.recordings.open(recording);
    if (unresolved) {
      this.awaitingImport = invocation;
      this.show({ on: 'import', path: unresolved.path, only: unresolved.server });
    }
    if (!target) return;
    const connection = this.registry.add(target, name);
    const server = connection.saved.id;
    this.show({ on: 'server', server });
    await connection.connect();
    if (call === undefined || !connection.handshake) return;
    if (!connection.find('tools', call)) {
      const names = connection.catalog.tools.items.slice(0, 20).map(({ key }) => key);
      return this.desk.tell(
        'error',
        `${connection.saved.name} has no tool "${call}". Its tools: ${names.join(', ') || 'none'}.`,
      );
    }
    this.show({ on: 'server', server, tool: call, args });
    this.runTool(connection, call, args ?? '');
  }

  /** Goes on with the command line, once the server that it named has been imported. */
  resumeWith(path: string, server: string, imported: Connection): void {
    const { unresolved, call, args } = this.awaitingImport ?? {};
    if (unresolved?.path !== path || unresolved.server !== server) return;
    this.awaitingImport = undefined;
    void this.obey({ form: 'window', target: imported.saved.target, name: imported.saved.name, call, args });
  }

  runTool(connection: Connection, key: string, args: string): void {
    const tool = connection.find('tools', key);
    const call = new ToolCall(connection, stringAt(tool, 'name') ?? key, tool, parseObject(args, 'The arguments'));
    this.calls.set(JSON.stringify([connection.saved.id, call.name]), call);
    call.on('change', () => this.publisher.touch('calls'));
    this.publisher.touch('calls');
    if (viewLinkOf(tool)) this.stage.show(connection, call);
  }

  findCall(id: number): ToolCall | undefined {
    return [...this.calls.values()].find(({ info }) => info.id === id);
  }

  async removeServer(connection: Connection): Promise<void> {
    await this.stage.closeAll(this.stage.liveTabs.filter((tab) => tab.connection === connection));
    await this.registry.remove(connection.saved.id);
    for (const [key, { info }] of this.calls) if (info.server === connection.saved.id) this.calls.delete(key);
    this.publisher.touch('calls');
  }

  async shutDown(): Promise<void> {
    this.preferences.flush();
    this.engine.interceptor.setRules([]);
    this.engine.interceptor.resume();
    await this.engine.clock.within(CLOSE_VIEWS_MS, this.stage.closeAll());
    await this.registry.disconnectAll();
    await this.engine.store.close();
  }

  show(focus: Focus): void {
    this.focus = focus;
    this.publisher.touch('focus');
  }

  private resizeFrame(size: Partial<Size>): void {
    const { host } = this.preferences;
    const limits = size.width === undefined ? { maxHeight: undefined } : { maxWidth: undefined };
    const dimensions = Object.entries({ ...objectAt(host.context, 'containerDimensions'), ...limits, ...size });
    const containerDimensions = Object.fromEntries(dimensions.filter(([, pixels]) => pixels !== undefined));
    const fitPane = host.fitPane && size.width === undefined;
    this.preferences.change({ host: { ...host, fitPane, context: { ...host.context, containerDimensions } } });
  }

  private applyHostSettings(before: HostSettings): void {
    const { disabled, opaqueOrigin } = this.preferences.host;
    // A View learns its capabilities and its origin only as it loads.
    const needsReload = !sameJson(before.disabled, disabled) || before.opaqueOrigin !== opaqueOrigin;
    for (const tab of this.stage.liveTabs) {
      if (needsReload) void tab.reload();
      else tab.changed();
    }
    this.publisher.touch('host');
  }
}
