import { type Finding, type Stage, type StageName, STAGES } from '../../shared/findings';
import type { Clock, Timer } from '../wire/clock';
import { faultFinding, overdueFinding } from './checks/host-events';

/** The wait for a stage once something has gone wrong that would explain its not coming. */
const HOPELESS_MS = 800;
/** Paint keeps its own time. This much more is for a View that cannot even be looked at. */
const PAINT_GRACE_MS = 4000;

export interface Patience {
  /** The wait for any one stage. */
  timeoutMs: number;
  /** Set where a person is watching: a verdict comes early and may be taken back, and the server has no deadline. */
  interactive: boolean;
}

interface Watcher {
  /** Whether something has gone wrong that would explain a missing handshake. */
  hasError(): boolean;
  overdue(name: StageName, findings: Finding[]): void;
}

/** The stages of one document, and the deadline of the next. */
export class StageTrack {
  readonly stages: Stage[] = STAGES.map((name) => ({ name, status: 'waiting' }));
  /** What holds only while a stage is failing. */
  private readonly reasons = new Map<StageName, Finding[]>();
  private readonly startedAt = performance.now();
  private deadline: Timer | undefined;
  private isHurried = false;
  private isStopped = false;

  constructor(
    private readonly clock: Clock,
    private readonly patience: Patience,
    private readonly watcher: Watcher,
  ) {}

  get findings(): Finding[] {
    return [...this.reasons.values()].flat();
  }

  get next(): Stage | undefined {
    return this.stages.find(({ status }) => status !== 'passed');
  }

  /** @returns whether any had not passed before */
  pass(names: readonly StageName[], at = performance.now()): boolean {
    const passed = this.stages.filter(({ name, status }) => names.includes(name) && status !== 'passed');
    if (passed.length === 0) return false;
    for (const stage of passed) {
      Object.assign(stage, { status: 'passed', ms: at - this.startedAt });
      this.reasons.delete(stage.name);
    }
    this.isHurried = false;
    this.awaitNext(this.patience.timeoutMs);
    this.hurry();
    return true;
  }

  fail(name: StageName, findings: Finding[]): void {
    this.deadline?.cancel();
    Object.assign(this.stages[STAGES.indexOf(name)] ?? {}, {
      status: 'failed',
      ms: performance.now() - this.startedAt,
    });
    this.reasons.set(name, findings);
  }

  /** Shortens the wait for a handshake that is not likely to come. */
  hurry(): void {
    if (
      this.isHurried ||
      !this.patience.interactive ||
      !this.next?.name.startsWith('initialize') ||
      !this.watcher.hasError()
    )
      return;
    this.isHurried = true;
    this.awaitNext(HOPELESS_MS);
  }

  stop(): void {
    this.isStopped = true;
    this.deadline?.cancel();
  }

  private awaitNext(ms: number): void {
    this.deadline?.cancel();
    const { name, status } = this.next ?? {};
    if (!name || status === 'failed' || this.isStopped) return;
    if (this.patience.interactive && ['read', 'result', 'paint'].includes(name)) return;
    const found =
      name === 'paint'
        ? faultFinding({ kind: 'hung', message: 'The View stopped responding before it drew its result.' })
        : overdueFinding(name, ms);
    this.deadline = this.clock.after(name === 'paint' ? ms + PAINT_GRACE_MS : ms, () =>
      this.watcher.overdue(name, [found]),
    );
  }
}
