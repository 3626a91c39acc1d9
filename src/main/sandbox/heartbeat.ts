const EVERY_MS = 1000;
const MISSED_WHEN_HUNG = 3;

/** Asks a running View for a sign of life each second, one question at a time. */
export class Heartbeat {
  private missed = 0;
  private readonly timer = setInterval(() => this.beat(), EVERY_MS);

  constructor(
    private readonly view: { isRunning(): boolean; ping(): Promise<void> },
    private readonly tell: (state: 'responsive' | 'hung') => void,
  ) {}

  /** For a new process, which owes no answer. */
  reset(): void {
    this.missed = 0;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private beat(): void {
    if (!this.view.isRunning()) return;
    if (this.missed++ === MISSED_WHEN_HUNG) this.tell('hung');
    if (this.missed > 1) return;
    void this.view.ping().then(() => {
      this.reset();
      this.tell('responsive');
    });
  }
}
