import { at, type JsonObject, objectAt, parseExact, sameJson, tryParse } from '../../shared/json';
import { type Entry, isReply } from '../../shared/log/entry';
import type { ViewRecord } from '../log/history';
import type { Clock } from '../wire/clock';
import { errorReply, type Frame } from '../wire/frame';

/** How long the View gets to send what it sent in the recording. After one miss the rest are likely clicks too. */
const PATIENCE_MS = { handshake: 10_000, request: 1500, afterMiss: 100 };
const HANDSHAKE = ['ui/initialize', 'ui/notifications/initialized'];
/** Whether these come, and how often, depends on timing and layout. */
const isIncidental = ({ kind, method }: Entry): boolean => kind !== 'request' && !HANDSHAKE.includes(method);

interface Step {
  entry: Entry;
  text: string;
  value: unknown;
}

/** Something that the View sent in the recording, and what it has sent now in its place. */
interface Cue extends Step {
  reply?: Step;
  live?: Frame;
  arrived: PromiseWithResolvers<true>;
}

export interface Audience {
  send(text: string): void;
  /** The View does something other than what the recording holds. */
  depart(message: string): void;
  changed(): void;
}

/** Plays the host's part of a recording to a live View. */
export class Player {
  /** The last entry played. */
  position = 0;
  private readonly steps: Step[];
  private readonly cues: Cue[];
  private cursor = 0;
  private hasMissed = false;
  private playing: Promise<void> = Promise.resolve();
  private isStopped = false;

  constructor(
    messages: ViewRecord['messages'],
    private readonly clock: Clock,
    private readonly audience: Audience,
  ) {
    const all = messages.map((message) => ({ ...message, value: tryParse(message.text) }));
    const open = new Map<string | null, Cue>();
    this.cues = [];
    this.steps = all.flatMap((step) => {
      const { entry } = step;
      if (entry.direction === 'out') {
        const cue = isReply(entry) ? open.get(entry.id) : undefined;
        if (cue) cue.reply ??= step;
        return [step];
      }
      if (isIncidental(entry)) return [];
      const cue = { ...step, arrived: Promise.withResolvers<true>() };
      open.set(entry.id, cue);
      this.cues.push(cue);
      return [cue];
    });
  }

  get next(): Entry | undefined {
    return this.steps[this.cursor]?.entry;
  }

  get progress(): { played: number; total: number } {
    return { played: this.cursor, total: this.steps.length };
  }

  playTo(seq: number): Promise<void> {
    return this.enqueue(async () => {
      while (!this.isStopped && this.next && this.next.seq <= seq) await this.playOne();
    });
  }

  step(): Promise<void> {
    return this.enqueue(() => this.playOne());
  }

  stop(): void {
    this.isStopped = true;
  }

  /** Matches what the View sends with what it sent in the recording. */
  receive(frame: Frame): void {
    if (isIncidental(frame.entry)) return;
    const { method, summary } = frame.entry;
    const alike = this.cues.filter(({ entry }) => entry.method === method && entry.summary === summary);
    const same = alike.filter(({ value }) => sameJson(essenceOf(value), essenceOf(frame.value)));
    const cue = same.find(({ live }) => !live) ?? same.at(-1) ?? alike.find(({ live }) => !live);
    const what = `${method} ${summary}`.trim();

    if (!cue) {
      this.audience.depart(`The View sent ${what}, which is not in the recording.`);
      const refusal = errorReply(at(frame.value, 'id'), -32603, 'The recording has no reply to this request');
      return frame.entry.kind === 'request' ? this.audience.send(refusal) : undefined;
    }
    if (same.length === 0)
      this.audience.depart(`The View sent ${what} with other parameters. It gets the recorded reply.`);
    else if (cue.live)
      this.audience.depart(`The View sent ${what} more often than in the recording. It gets the same reply.`);
    cue.live = frame;
    cue.arrived.resolve(true);
    if (cue.reply && cue.reply.entry.seq <= this.position) this.answer(cue.reply, frame);
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    return (this.playing = this.playing.then(work));
  }

  private async playOne(): Promise<void> {
    const step = this.steps[this.cursor];
    if (!step || this.isStopped) return;
    if (step.entry.direction === 'in') await this.expect(step as Cue);
    else this.perform(step);
    this.cursor++;
    this.position = step.entry.seq;
    if (!this.isStopped) this.audience.changed();
  }

  private async expect({ entry, arrived }: Cue): Promise<void> {
    const isHandshake = HANDSHAKE.includes(entry.method);
    const patience = PATIENCE_MS[this.hasMissed ? 'afterMiss' : isHandshake ? 'handshake' : 'request'];
    if ((await this.clock.within(patience, arrived.promise)) || this.isStopped) return;
    this.hasMissed = true;
    const hint = isHandshake
      ? ''
      : ' Clicks and typing are not replayed: do the same in the View, and it gets the recorded reply.';
    this.audience.depart(
      `The View did not send ${`${entry.method} ${entry.summary}`.trim()}, as it did in the recording.${hint}`,
    );
  }

  private perform(step: Step): void {
    if (isReply(step.entry)) {
      const live = this.cues.find(({ reply }) => reply === step)?.live;
      return live && this.answer(step, live);
    }
    if (step.entry.method !== 'notifications/progress') return this.audience.send(step.text);
    const params = objectAt(step.value, 'params');
    const live = this.cues.findLast(
      ({ entry, value }) => entry.seq < step.entry.seq && tokenOf(value) === params?.progressToken,
    )?.live;
    if (live)
      this.audience.send(
        JSON.stringify({ ...(step.value as JsonObject), params: { ...params, progressToken: tokenOf(live.value) } }),
      );
  }

  private answer(reply: Step, request: Frame): void {
    if (reply.value === undefined) return;
    this.audience.send(JSON.stringify({ ...(parseExact(reply.text) as JsonObject), id: at(request.value, 'id') }));
  }
}

function tokenOf(request: unknown): unknown {
  return at(request, 'params', '_meta', 'progressToken');
}

/** A request's parameters, less what differs from run to run. */
function essenceOf(request: unknown): unknown {
  return { ...objectAt(request, 'params'), _meta: undefined };
}
