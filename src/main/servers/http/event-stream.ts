import { LineSplitter, type Oversize } from '../lines';

/** Reads server-sent events. Unlike a general parser it bounds each event, and goes on after one that is too long. */
export class EventStream {
  lastId: string | undefined;
  retry: string | undefined;
  private readonly lines: LineSplitter;
  private data: string[] = [];
  private bytes = 0;
  private type = '';

  constructor(
    private readonly limit: number,
    private readonly onEvent: (data: string | Oversize, type: string) => void,
  ) {
    this.lines = new LineSplitter(limit, (line) => {
      if (typeof line === 'string') this.takeLine(line.replace(/^\uFEFF|\r$/g, ''));
      else onEvent(line, 'message');
    });
  }

  push(chunk: Buffer): void {
    this.lines.push(chunk);
  }

  /** Reads a body to its end. A broken stream is treated like one that ended. */
  async read(body: AsyncIterable<Uint8Array> | Uint8Array[], pace: () => Promise<void> | undefined): Promise<void> {
    try {
      for await (const chunk of body) {
        this.push(Buffer.from(chunk));
        await pace();
      }
    } catch {
      return;
    }
  }

  private takeLine(line: string): void {
    if (line === '') return this.dispatch();
    const [prefix = '', field] = /^([^:]*):? ?/.exec(line) ?? [];
    const value = line.slice(prefix.length);
    if (field === 'id') this.lastId = value;
    if (field === 'retry') this.retry = value;
    if (field === 'event') this.type = value;
    if (field === 'data' && (this.bytes += Buffer.byteLength(value)) <= this.limit) this.data.push(value);
  }

  private dispatch(): void {
    const { bytes, type } = this;
    const text = this.data.join('\n');
    [this.data, this.bytes, this.type] = [[], 0, ''];
    if (bytes > this.limit) this.onEvent({ bytes, head: text.slice(0, 1024), tail: '' }, 'message');
    else if (text) this.onEvent(text, type || 'message');
  }
}
