import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sha256 } from '../resources';

/** How many rounds in a row may be set off by files that the user is not known to edit. */
export const MAX_ECHOES = 4;
const MAX_DIGESTED_BYTES = 32 * 2 ** 20;

/**
 * Tells the user's saves from what a build or a starting server writes into the watched folders. No system says who
 * wrote a file, so a change during a round counts as a save until it shows itself to be output: by twice being written again
 * with the same content, or by coming with every round.
 */
export class Authorship {
  /** Files that changed while nothing was running, which is to say by the user's hand. */
  private readonly sources = new Set<string>();
  private readonly saved = new Set<string>();
  /** Files, and the folders of those that get a new name each time. */
  private readonly outputs = new Set<string>();
  private readonly rewritten = new Set<string>();
  private readonly digests = new Map<string, string>();
  private echoes = { count: 0, paths: new Set<string>() };

  noteSave(path: string): void {
    this.sources.add(path);
    this.saved.add(path);
  }

  isOutput(path: string): boolean {
    return !this.sources.has(path) && (this.outputs.has(path) || this.outputs.has(dirname(path)));
  }

  /** Which of these changes call for a round, and which would but are given up on. */
  async sift(paths: string[]): Promise<{ changed: string[]; givenUp: string[] }> {
    const changed: string[] = [];
    for (const path of paths) {
      const [before, now] = [this.digests.get(path), await digestOf(path).catch(() => 'gone')];
      this.digests.set(path, now);
      if (this.saved.delete(path) || before !== now) changed.push(path);
      else (this.rewritten.has(path) ? this.outputs : this.rewritten).add(path);
    }
    if (changed.length === 0) return { changed, givenUp: [] };

    const last = this.echoes;
    const count = changed.some((path) => this.sources.has(path)) ? 0 : last.count + 1;
    this.echoes = { count, paths: new Set(changed) };
    if (count <= MAX_ECHOES) return { changed, givenUp: [] };
    for (const path of changed) this.outputs.add(last.paths.has(path) ? path : dirname(path));
    return { changed: [], givenUp: changed };
  }
}

async function digestOf(path: string): Promise<string> {
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > MAX_DIGESTED_BYTES) return `${stats.size} ${stats.mtimeMs}`;
  return sha256(await readFile(path));
}
