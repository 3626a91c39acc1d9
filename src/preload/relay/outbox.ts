import type { RelayEvent } from '../../shared/host/relay';
import { MAX_FRAME_BYTES } from '../../shared/limits';

const BATCH = 250;
const MAX_WAITING = 200_000;

/** Sends a View's messages one batch at a time, so that a flood waits here and not in the main process. */
export class Outbox {
  private texts: string[] = [];
  private characters = 0;
  private refused = 0;
  private isWaiting = false;

  constructor(private readonly tell: (event: RelayEvent) => void) {}

  add(text: string): void {
    const fits = text.length <= MAX_FRAME_BYTES && this.characters + text.length <= 2 * MAX_FRAME_BYTES;
    if (fits && this.texts.length < MAX_WAITING) {
      this.texts.push(text);
      this.characters += text.length;
    } else {
      this.refused++;
    }
    if (!this.isWaiting) this.send(BATCH);
  }

  resume(): void {
    this.isWaiting = false;
    this.send(BATCH);
  }

  /** Sends a last batch. What does not fit in it is counted as refused. */
  flush(): void {
    this.refused += this.texts.splice(20 * BATCH).length;
    this.send(Infinity);
    this.characters = 0;
  }

  private send(count: number): void {
    if (this.texts.length === 0 && this.refused === 0) return;
    const texts = this.texts.splice(0, count);
    for (const text of texts) this.characters -= text.length;
    this.tell({ type: 'frames', texts, refused: this.refused });
    this.refused = 0;
    this.isWaiting = true;
  }
}
