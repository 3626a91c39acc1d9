import { EventEmitter } from 'node:events';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure, LoopStatus, Watch } from '../../../shared/servers';
import { messageOf, plural } from '../../../shared/text';
import type { Log } from '../../log/log';
import type { Connection } from '../connection';
import { runBuild } from './build';
import { watchFiles } from './file-watch';

/** One save can be several writes, and its news takes a moment to arrive. */
const QUIET_MS = 120;
const MAX_ECHOES = 2;
/** An HTTP server that comes back this soon after a change was restarted by the user's own watcher, for that change. */
const OWN_RESTART_MS = 15_000;

/** Builds and restarts one server whenever a watched file changes. */
export class EditLoop extends EventEmitter<{ change: []; restarted: [] }> {
  status: LoopStatus = { state: 'watching' };
  private readonly stopping = new AbortController();
  private readonly watching: Promise<() => Promise<void>>;
  private readonly changed = new Set<string>();
  /** Files that changed while nothing was running, which is to say by the user's hand. */
  private readonly sources = new Set<string>();
  /** How many rounds in a row each other file has set off. At the limit it counts as the round's own output. */
  private echoes = new Map<string, number>();
  private readonly outputs = new Set<string>();
  private running: Promise<void> | undefined;
  private wake: (() => void) | undefined;
  private restartedAt = -Infinity;

  constructor(
    private readonly connection: Connection,
    readonly watch: Watch & { folder: string },
    private readonly log: Log,
  ) {
    super();
    this.watching = watchFiles(watch.folder, watch.globs, {
      changed: (path) => this.take(path),
      failed: (error) => this.fail({ title: 'The files cannot be watched', detail: messageOf(error) }),
    });
    connection.on('reconnected', this.reconnected);
    void this.watching.then(() => log.event(connection.source, 'watching', watch.globs.join(' '), watch));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.connection.off('reconnected', this.reconnected);
    this.wake?.();
    await (
      await this.watching
    )();
    await this.running;
  }

  private readonly reconnected = (): void => {
    if (performance.now() - this.restartedAt < OWN_RESTART_MS) this.emit('restarted');
    this.restartedAt = -Infinity;
  };

  private take(path: string): void {
    if (!this.running) this.sources.add(path);
    if (!this.sources.has(path) && this.outputs.has(path)) return;
    this.changed.add(path);
    this.wake?.();
    this.running ??= this.run().finally(() => (this.running = undefined));
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    for (let isFirst = true; await this.settle(); isFirst = false) {
      const files = [...this.changed].map((path) => relative(this.watch.folder, path));
      if (isFirst) for (const path of this.changed) this.sources.add(path);
      this.echoes = new Map([...this.changed].map((path) => [path, (this.echoes.get(path) ?? 0) + 1]));
      for (const [path, count] of this.echoes)
        if (count >= MAX_ECHOES && !this.sources.has(path)) this.outputs.add(path);
      this.changed.clear();
      const more = files.length > 1 ? ` and ${plural(files.length - 1, 'other file')}` : '';
      this.log.event(this.connection.source, 'changed', `${files[0]}${more} changed`, { files });

      if (!(await this.build())) continue;
      // What changed during the build is built too before the server starts.
      if (this.watch.build && (await this.settle())) continue;
      if (signal.aborted) return;
      // A server that hangs at its start must not keep the next save waiting.
      const overtaken = new Promise<boolean>((resolve) => (this.wake = () => resolve(false)));
      const isDone = await Promise.race([this.connection.connect(true).then(() => true), overtaken]);
      this.restartedAt = performance.now();
      if (isDone && this.connection.handshake) this.emit('restarted');
    }
  }

  /** Waits until the files are quiet, and tells whether any has changed. */
  private async settle(): Promise<boolean> {
    let count: number;
    do {
      count = this.changed.size;
      await sleep(QUIET_MS);
    } while (count !== this.changed.size);
    return count > 0 && !this.stopping.signal.aborted;
  }

  private async build(): Promise<boolean> {
    const { build, folder } = this.watch;
    if (build) this.setStatus({ state: 'building', since: Date.now() });
    const failure = build
      ? await runBuild(build, folder, this.log, this.connection.source, this.stopping.signal)
      : undefined;
    if (this.stopping.signal.aborted) return false;
    if (failure) this.fail(failure);
    else this.setStatus({ state: 'watching' });
    return !failure;
  }

  private fail(failure: Failure): void {
    this.log.event(this.connection.source, 'build', failure.title, failure, 'failed');
    this.setStatus({ state: 'failed', failure });
  }

  private setStatus(status: LoopStatus): void {
    this.status = status;
    this.emit('change');
  }
}
