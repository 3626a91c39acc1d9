import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { safeFileName } from '../host/downloads';

/** Where `--screenshots` go. A picture replaces that of an earlier run, and never another of this one. */
export class PictureFolder {
  /** Whose each file is, by its name in lower case, since some file systems see no difference. */
  private readonly owners = new Map<string, string>();

  constructor(private readonly path: string) {
    mkdirSync(path, { recursive: true });
  }

  /** @returns the file's path */
  save(wanted: string, tool: string, png: Buffer): string {
    const owner = JSON.stringify([tool, wanted]);
    const stem = safeFileName(wanted.replace(/[\\/?#%]/g, '_'));
    let name = stem;
    for (let count = 2; (this.owners.get(name.toLowerCase()) ?? owner) !== owner; count++) name = `${stem}-${count}`;
    this.owners.set(name.toLowerCase(), owner);
    const file = join(this.path, `${name}.png`);
    writeFileSync(file, png);
    return file;
  }
}
