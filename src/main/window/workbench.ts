import { join } from 'node:path';
import type { BrowserWindow } from 'electron';
import type { Size, Theme } from '../../shared/host/context';
import type { HostSettings } from '../../shared/host/settings';
import type { Focus } from '../../shared/ipc';
import { objectAt, sameJson } from '../../shared/json';
import { type Rules, rulesOf, withProfile } from '../../shared/profiles/profile';
import type { WindowInvocation } from '../cli/arguments';
import { Doctor } from '../doctor/doctor';
import { Engine } from '../engine';
import { contextProblems } from '../host/context-check';
import { ViewTab } from '../host/view-tab';
import { DEMO_SERVER, LOG_WORKER } from '../paths';
import { SPEC_RULES } from '../profiles/built-in';
import { unknownProfile } from '../profiles/profile-file';
import type { Connection } from '../servers/connection';
import { EditLoops } from '../servers/edit-loop/edit-loops';
import { Registry } from '../servers/registry';
import { CallBook } from '../storage/call-book';
import { ProfileShelf } from '../storage/profile-shelf';
import { SavedServers } from '../storage/saved-servers';
import { Vault } from '../storage/vault';
import { createAppWindow } from './app-window';
import { Calls } from './calls';
import { Comparer } from './comparer';
import { Debugger } from './debugger';
import { Desk } from './desk';
import { Preferences } from './preferences';
import { Publisher } from './publisher';
import { Recordings } from './recordings';
import { Stage } from './stage';
import { keyring, systemProxy } from './system';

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
  readonly calls: Calls;
  readonly book: CallBook;
  readonly shelf: ProfileShelf;
  readonly comparer: Comparer;
  private readonly loops: EditLoops;
  private focus: Focus | null = null;
  /** A command line whose config had variables to ask for. */
  private awaitingImport: WindowInvocation | undefined;
  private logVersion = 0;

  constructor(home: string) {
    const warn = (message: string): void => this.desk.tell('error', message);
    const vault = new Vault(join(home, 'secrets.json'), keyring, (tone, message) => this.desk.tell(tone, message));
    const savedServers = new SavedServers(join(home, 'servers.json'), vault, warn);
    const shelf = (this.shelf = new ProfileShelf(join(home, 'profiles.json'), warn));
    this.book = new CallBook(join(home, 'calls.json'), warn);
    const preferences = (this.preferences = new Preferences(join(home, 'settings.json'), warn));
    const engine = (this.engine = new Engine(LOG_WORKER, {
      folder: join(home, 'runs'),
      capBytes: preferences.value.diskCapBytes,
    }));
    const registry = (this.registry = new Registry(savedServers.all, engine, {
      demo: DEMO_SERVER,
      user: this.desk,
      secrets: vault,
      systemProxy,
    }));
    this.window = createAppWindow(preferences);
    const { log, clock, interceptor } = engine;
    const stage = (this.stage = new Stage(this.window, {
      log,
      clock,
      interceptor,
      user: this.desk,
      settings: () => preferences.host,
      rules: () => this.rules,
    }));

    const doctor = (this.doctor = new Doctor(
      engine,
      { timeoutMs: STAGE_TIMEOUT_MS, interactive: true },
      () => registry.all,
      () => this.rules.openAi,
    ));
    this.comparer = new Comparer(engine);
    const calls = (this.calls = new Calls(stage, this.book, this.desk));
    const loops = (this.loops = new EditLoops(registry, log));
    this.debug = new Debugger(interceptor, registry, stage, preferences);
    this.recordings = new Recordings(engine.store, registry, this.desk);

    const publisher = (this.publisher = new Publisher(this.window.webContents, {
      servers: () => registry.all.map(({ info }) => info),
      catalogs: () => Object.fromEntries(registry.all.map(({ saved, catalog }) => [saved.id, catalog])),
      calls: () => calls.all.map(({ info }) => info),
      keptCalls: () => Object.fromEntries(registry.all.map(({ saved }) => [saved.id, this.book.of(saved.key)])),
      loops: () => loops.statuses,
      secretsExposed: () => vault.isExposed,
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
      profiles: () => ({ all: shelf.all, own: shelf.own.map(({ name }) => name) }),
      comparison: () => this.comparer.comparison,
      problems: () => doctor.problems,
      questions: () => this.desk.questions,
      notices: () => this.desk.notices,
      logVersion: () => ++this.logVersion,
      focus: () => this.focus,
      debugger: () => this.debug.state,
      transfer: () => this.recordings.transfer,
    }));

    // A window that loads again has done what was last wished of it.
    this.window.webContents.on('render-process-gone', () => (this.focus = null));
    registry.on('saved', () => {
      savedServers.save(registry.all.map(({ saved }) => saved));
      publisher.touch('servers', 'catalogs', 'problems', 'secretsExposed');
    });
    registry.on('status', () => publisher.touch('servers', 'secretsExposed'));
    registry.on('reconnected', (connection) => calls.reloadViews(connection));
    loops.on('change', () => publisher.touch('loops')).on('restarted', (connection) => calls.follow(connection));
    shelf.on('change', () => publisher.touch('profiles'));
    this.comparer.on('change', () => publisher.touch('comparison'));
    calls.on('change', () => publisher.touchSoon('calls'));
    this.book.on('change', () => publisher.touchLater('keptCalls'));
    registry.on('catalog', () => publisher.touch('catalogs', 'problems'));
    doctor.on('change', () => publisher.touchLater('stage', 'problems'));
    stage.on('tab', (tab) => doctor.watch(tab));
    stage
      .on('loading', () => publisher.hush())
      .on('change', () => publisher.touchSoon('stage'))
      .on('progress', () => publisher.touchLater('stage'));
    stage.on('dragged', (size) => this.resizeFrame(size));
    preferences.on('change', (before) => this.applyHostSettings(before));
    this.desk.on('change', () => publisher.touch('questions', 'notices'));
    interceptor.on('change', () => publisher.touch('debugger', 'logVersion'));
    this.recordings
      .on('change', () => publisher.touch('transfer'))
      .on('opened', (run) => this.show({ on: 'run', run }));
    engine.store.on('news', (news) => {
      if (news.type === 'failing') warn(`The log cannot be written: ${news.reason}. Traffic goes on, unrecorded.`);
      // A request that arrives behind a held message moves the View's deadline.
      if (interceptor.held.length > 0) publisher.touch('debugger');
      if (news.type !== 'progress') publisher.touchLater('logVersion');
    });
  }

  get rules(): Rules {
    const profile = this.shelf.find(this.preferences.host.profile);
    return profile ? rulesOf(profile) : SPEC_RULES;
  }

  /** Emulates another host. The theme stays, unless one is given. */
  useProfile(name: string, theme?: Theme): void {
    const profile = this.shelf.find(name);
    if (!profile) return this.desk.tell('error', `${unknownProfile(name, this.shelf.all)}.`);
    const { host } = this.preferences;
    this.preferences.change({
      host: withProfile({ ...host, context: { ...host.context, ...(theme && { theme }) } }, rulesOf(profile)),
    });
  }

  /** Does what the command line asks. */
  async obey(invocation: WindowInvocation): Promise<void> {
    const { target, name, unresolved, call, args, breaks = [], recording, protocol, watch, profile } = invocation;
    if (profile) this.useProfile(typeof profile === 'string' ? profile : this.shelf.adopt(profile));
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
    connection.forThisRun = {
      ...(protocol && { protocol }),
      ...(watch && { watch }),
      ...(watch && call !== undefined && { repeat: [call] }),
    };
    const request = call === undefined ? undefined : { tool: call, args: args ?? '{}' };
    if (request) this.calls.intend(connection, request);
    await connection.connect();
    if (!request || !connection.handshake) return;
    if (connection.find('tools', request.tool)) this.show({ on: 'server', server, tool: call, args });
    this.calls.run(connection, request);
  }

  /** Goes on with the command line, once the server that it named has been imported. */
  resumeWith(path: string, server: string, imported: Connection): void {
    const { unresolved, call, args, protocol, watch } = this.awaitingImport ?? {};
    if (unresolved?.path !== path || unresolved.server !== server) return;
    this.awaitingImport = undefined;
    void this.obey({
      form: 'window',
      target: imported.saved.target,
      name: imported.saved.name,
      call,
      args,
      protocol,
      watch,
    });
  }

  async removeServer(connection: Connection): Promise<void> {
    await this.stage.closeAll(this.stage.liveTabs.filter((tab) => tab.connection === connection));
    await this.registry.remove(connection.saved.id);
    this.calls.forget(connection);
  }

  async shutDown(): Promise<void> {
    this.preferences.flush();
    this.book.flush();
    this.comparer.stop();
    this.engine.interceptor.setRules([]);
    this.engine.interceptor.resume();
    await this.engine.clock.within(CLOSE_VIEWS_MS, this.stage.closeAll());
    await this.registry.disconnectAll();
    await this.loops.settled();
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
    if (before === this.preferences.host) return this.publisher.touch('host');
    const { disabled, opaqueOrigin } = this.preferences.host;
    // A View learns its capabilities and its origin only as it loads.
    const needsReload = !sameJson(before.disabled, disabled) || before.opaqueOrigin !== opaqueOrigin;
    for (const tab of this.stage.liveTabs) {
      if (needsReload || tab.rules !== this.rules) void tab.reload();
      else tab.changed();
    }
    this.publisher.touch('host', 'stage');
    if (before.profile !== this.preferences.host.profile) this.publisher.touch('problems');
  }
}
