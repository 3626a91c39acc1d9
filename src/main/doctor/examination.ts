import { byCause, failedStage, finding, type Finding, type Stage, type StageName, STAGES } from '../../shared/findings';
import type { Signal } from '../../shared/host/signals';
import { viewLinkOf } from '../../shared/host/ui-meta';
import { at } from '../../shared/json';
import type { Entry } from '../../shared/log/entry';
import { type Template, TemplateError } from '../host/template';
import type { ViewTab } from '../host/view-tab';
import type { ToolCall } from '../servers/tool-call';
import type { Clock, Timer } from '../wire/clock';
import { signalFindings, type Subject } from './checks/browser';
import { eventFindings, faultFinding, overdueFinding } from './checks/host-events';
import { messageFindings, type Progress } from './checks/messages';
import { resourceFindings, templateFailure } from './checks/resource';
import { resultFindings } from './checks/result';
import { toolFindings } from './checks/tool';
import { FindingSet } from './finding-set';
import { paintFindings, watchPaint } from './paint';

/** The wait for a stage once something has gone wrong that would explain its not coming. */
const HOPELESS_MS = 800;
const SIGNAL_TYPES = ['csp', 'network', 'exception', 'console', 'blocked', 'permission', 'handled'];

export interface Patience {
  /** The wait for any one stage. */
  timeoutMs: number;
  /** Set where a person is watching: a verdict comes early and may be taken back, and the server has no deadline. */
  interactive: boolean;
}

/** Follows one document of a View through its stages, and gathers what is wrong with it. */
export class Examination {
  readonly stages: Stage[] = STAGES.map((name) => ({ name, status: 'waiting' }));
  /** The entry that gave the View its result or cancellation. */
  deliveredAt: number | undefined;
  private readonly verdict = Promise.withResolvers<void>();
  private readonly found = new FindingSet();
  /** Findings that hold only while a stage is failing, or until the View is looked at again. */
  private readonly passing = new Map<StageName, Finding[]>();
  private readonly rejections = new Map<number, string>();
  private readonly progress: Progress = { asked: false, answered: false, initialized: false };
  private readonly startedAt = performance.now();
  private readonly call: ToolCall;
  private subject: Subject = { html: '', domains: {} };
  private deadline: Timer | undefined;
  private isHurried = false;
  private isOver = false;

  constructor(
    private readonly tab: ViewTab,
    private readonly opened: Entry,
    private readonly clock: Clock,
    private readonly patience: Patience,
    private readonly changed: () => void,
  ) {
    const { name, tool, done } = (this.call = tab.call);
    this.found.add(toolFindings(tool));
    if (viewLinkOf(tool)?.uri) this.pass('link');
    void done.then(({ reply }) => {
      if (reply && reply.entry.kind !== 'error') this.note(resultFindings(name, tool, reply, reply.text), reply.entry);
    });
  }

  /** Resolves when the View has settled, or a stage has failed. */
  get settled(): Promise<void> {
    return this.verdict.promise;
  }

  /** The root cause first. */
  get findings(): Finding[] {
    const { fault } = this.tab.frame;
    const all = [
      ...this.found.all,
      ...[...this.passing.values()].flat(),
      ...(fault && !this.isOver ? [faultFinding(fault)] : []),
    ];
    const failed = failedStage(this.stages);
    const missedResult = all.some(({ code }) => code === 'result/no-visible-change' || code === 'paint/blank');
    const isToBlame = ({ code, blocks }: Finding): boolean =>
      code === 'handshake/late-handler' ? missedResult : failed !== undefined && blocks?.includes(failed) === true;
    const evalWasFatal = all.some(({ code }) => code === 'csp/eval');
    return all
      .filter(({ code }) => !(code === 'csp/eval-probe' && evalWasFatal))
      .map((each): Finding => (isToBlame(each) ? { ...each, severity: 'error' } : each))
      .sort(byCause);
  }

  takeTemplate(template: Template | TemplateError): void {
    if (template instanceof TemplateError) {
      if (template.kind === 'mime') this.pass('read');
      return this.fail(template.kind === 'content' ? 'read' : template.kind, templateFailure(template), template.entry);
    }
    this.subject = { html: template.html.toString(), domains: this.tab.info.policy?.domains ?? {} };
    this.note(resourceFindings(template), template.entry);
    this.pass('read', 'mime');
  }

  takeEntry(entry: Entry, value: unknown): void {
    if (this.isOver || entry.mark === 'injected') return;
    const { kind, method, direction } = entry;
    if (kind === 'event' && method === 'closed') return this.end();
    if (kind === 'event' && method === 'loaded') return this.pass('load');
    if (kind === 'event' && method === 'recovered') return this.changed();
    if (kind === 'event' && method === 'fault') return this.takeFault(entry);
    if (
      entry.id === null &&
      kind !== 'invalid' &&
      kind !== 'notification' &&
      SIGNAL_TYPES.includes(at(value, 'type') as string)
    ) {
      return this.takeSignal(value as Signal, entry);
    }
    if (kind === 'event') return this.note(eventFindings(entry, value), entry);
    if (direction === 'in') this.takeFromView(entry, value);
    else if (direction === 'out') this.takeToView(entry);
  }

  /** The host says when the handshake counts as finished. */
  takeInitialized(): void {
    this.progress.initialized = true;
    this.pass('load', 'initialize', 'initialized');
  }

  add(findings: Finding[]): void {
    this.note(findings);
  }

  end(): void {
    this.isOver = true;
    this.deadline?.cancel();
    this.verdict.resolve();
  }

  private takeFromView(entry: Entry, value: unknown): void {
    this.pass('load');
    this.note(messageFindings(entry, value, this.progress), entry);
    if (entry.method === 'ui/initialize') this.progress.asked = true;
    if (entry.size < 2 ** 16 && JSON.stringify(value)?.includes('{"$notJson":')) {
      const message = `${entry.method || 'A message'} holds a value that JSON cannot, which hosts drop or refuse. The log marks it as $notJson.`;
      this.note(
        [
          finding(
            'message/not-json',
            message,
            'Send only plain objects, arrays, strings, finite numbers, booleans and null.',
          ),
        ],
        entry,
      );
    }
  }

  private takeToView(entry: Entry): void {
    const { kind, method, summary } = entry;
    if (method === 'ui/initialize' && kind === 'result') {
      this.progress.answered = true;
      this.pass('initialize');
    } else if (/^ui\/notifications\/tool-(result|cancelled)$/.test(method) && this.deliveredAt === undefined) {
      this.deliveredAt = entry.seq;
      void this.judgeResult(entry);
    } else if (kind === 'error' && /^(tools|resources)\//.test(method) && !/^The (host|user) /.test(summary)) {
      this.note(
        [
          finding(
            'call/failed',
            `The server refused the View's ${method}: ${summary}`,
            "See the server's reply in the log.",
          ),
        ],
        entry,
      );
    }
  }

  private takeSignal(signal: Signal, entry: Entry): void {
    const findings = signalFindings(signal, this.subject);
    if (signal.type === 'exception' && signal.rejection && findings[0]) this.rejections.set(signal.id, findings[0].key);
    if (signal.type === 'handled') this.found.withdraw(this.rejections.get(signal.id) ?? '');
    this.note(findings, entry);
    if (signal.type === 'handled') this.changed();
  }

  private takeFault(entry: Entry): void {
    const waiting = this.stages.find(({ status }) => status !== 'passed')?.name;
    const kind = this.tab.frame.fault?.kind;
    if (waiting && (kind === 'crashed' || kind === 'flood')) this.fail(waiting, [], entry);
    this.changed();
  }

  private async judgeResult(entry: Entry): Promise<void> {
    const { status, failure = 'The reply holds no result' } = this.call.info;
    if (status === 'cancelled') return this.deadline?.cancel();
    if (entry.method.endsWith('cancelled') && status === 'failed') {
      return this.fail(
        'result',
        [
          finding(
            'result/none',
            `The call to ${this.call.name} failed: ${failure}`,
            "Check the arguments, and the server's stderr in the log.",
          ),
        ],
        this.call.reply?.entry,
      );
    }
    if (this.found.all.some(({ code }) => code === 'result/malformed')) return this.fail('result', []);
    this.pass('result');

    const { frame } = this.tab;
    const isHopeless = (): boolean => this.patience.interactive && this.hasError();
    for await (const sighting of watchPaint({
      frame,
      clock: this.clock,
      ...this.patience,
      isOver: () => this.isOver,
      isHopeless,
    })) {
      const findings = paintFindings(sighting, frame);
      if (!sighting.isDrawn) {
        if (failedStage(this.stages) !== 'paint') this.fail('paint', findings, entry);
        continue;
      }
      this.pass('paint');
      Object.assign(this.stages.at(-1) ?? {}, { ms: sighting.changedAt - this.startedAt });
      this.note(findings, entry);
      this.verdict.resolve();
    }
  }

  private hasError(): boolean {
    return this.found.all.some(({ severity, blocks }) => severity === 'error' || blocks !== undefined);
  }

  private note(findings: Finding[], entry?: Entry): void {
    if (findings.length === 0) return;
    this.found.add(findings, entry?.seq);
    if (!this.isHurried) this.hurry();
    this.changed();
  }

  private pass(...names: StageName[]): void {
    const passed = this.stages.filter(({ name, status }) => names.includes(name) && status !== 'passed');
    if (passed.length === 0) return;
    for (const stage of passed) {
      Object.assign(stage, { status: 'passed', ms: performance.now() - this.startedAt });
      this.passing.delete(stage.name);
    }
    this.awaitNext(this.patience.timeoutMs);
    this.hurry();
    this.changed();
  }

  private hurry(): void {
    const isShakingHands = ['initialize', 'initialized'].includes(this.next()?.name ?? '');
    this.isHurried = this.patience.interactive && isShakingHands && this.hasError();
    if (this.isHurried) this.awaitNext(HOPELESS_MS);
  }

  private next(): Stage | undefined {
    return this.stages.find(({ status }) => status !== 'passed');
  }

  private awaitNext(ms: number): void {
    this.deadline?.cancel();
    const { name, status } = this.next() ?? {};
    if (!name || status === 'failed' || this.isOver) return;
    if (this.patience.interactive && (name === 'read' || name === 'result')) return;
    // Paint keeps its own time, and needs this only when the View cannot even be looked at.
    if (name !== 'paint')
      this.deadline = this.clock.after(ms, () => this.fail(name, [overdueFinding(name, ms)], this.opened));
    else if (!this.patience.interactive)
      this.deadline = this.clock.after(ms + 4000, () =>
        this.fail(name, [
          faultFinding({ kind: 'hung', message: 'The View stopped responding before it drew its result.' }),
        ]),
      );
  }

  private fail(name: StageName, findings: Finding[], entry?: Entry): void {
    this.deadline?.cancel();
    Object.assign(this.stages[STAGES.indexOf(name)] ?? {}, {
      status: 'failed',
      ms: performance.now() - this.startedAt,
    });
    this.passing.set(
      name,
      findings.map((each) => ({ ...each, entries: entry ? [entry.seq] : [] })),
    );
    this.verdict.resolve();
    this.changed();
  }
}
