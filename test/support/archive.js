import { onTestFinished } from 'vitest';
import { Archive } from '../../src/main/log/archive';
import { batchOf } from '../../src/main/log/batch';
import { Log } from '../../src/main/log/log';
import { scratchFolder } from './system.js';

/** A log that is written straight to a real archive, on this thread. */
export function archivedLog({ folder = scratchFolder(), capBytes = Infinity } = {}) {
  const news = [];
  const archive = new Archive({ folder, capBytes }, (each) => news.push(each));
  let isOpen = true;
  const close = () => isOpen && ((isOpen = false), archive.close());
  onTestFinished(close);

  let batch = { entries: [], texts: [], patches: [] };
  const flush = () => {
    archive.write(batchOf(batch.entries, batch.texts, batch.patches));
    batch = { entries: [], texts: [], patches: [] };
  };
  const log = new Log({
    append: (entry, text) => (batch.entries.push(entry), batch.texts.push(text)),
    update: (seq, patch) => batch.patches.push([seq, patch]),
    backlog() {},
  });
  const read = (filter = '', run = null) => {
    flush();
    return archive
      .page('test', { run, filter, fold: false }, 0, 1000)
      .rows.map((row) => ({ ...row, text: archive.entry(run, row.seq, Infinity).text }));
  };
  return { archive, log, flush, read, news, close, folder };
}
