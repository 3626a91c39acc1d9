import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const loadServer = join(import.meta.dirname, 'load-server.js');
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The proportional set size of some processes, in MiB. */
export function memoryOf(pids) {
  const pss = (pid) => Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0);
  return pids.reduce((sum, pid) => sum + pss(pid) / 1024, 0);
}
