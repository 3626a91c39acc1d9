import { once } from 'node:events';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EditLoop } from '../../../src/main/servers/edit-loop/edit-loop';
import { watchFiles } from '../../../src/main/servers/edit-loop/file-watch';
import { connected, memoryWire, stdio } from '../../support/engine.js';
import { scratchFolder } from '../../support/system.js';
import { scriptedServer } from '../../support/views.js';

async function watched(globs) {
  const folder = join(scratchFolder(), 'my [app]');
  const write = (path, text = '') => (
    mkdirSync(dirname(join(folder, path)), { recursive: true }),
    writeFileSync(join(folder, path), text)
  );
  for (const path of ['src/a.ts', 'src/node_modules/b.ts', 'dist/main.js', 'pages/[id].html']) write(path);
  const seen = new Set();
  onTestFinished(
    await watchFiles(folder, globs, {
      changed: (path) => seen.add(relative(folder, path)),
      failed: expect.unreachable,
    }),
  );
  return { folder, write, seen };
}

test('globs, folders and files are watched, through saves that replace them', async () => {
  const { folder, write, seen } = await watched([
    'src/**/*.ts',
    '!src/**/*.test.ts',
    'dist',
    'pages/[id].html',
    'later/*.py',
  ]);
  for (const path of ['src/a.css', 'src/node_modules/b.ts', 'src/a.test.ts', 'other.ts', 'src/.a.ts.swp'])
    write(path, 'x');
  write('draft', 'x');
  renameSync(join(folder, 'draft'), join(folder, 'src/a.ts'));
  rmSync(join(folder, 'dist'), { recursive: true });
  for (const path of ['src/deep/new.ts', 'pages/[id].html', 'later/s.py']) write(path, 'x');
  const expected = ['dist/main.js', 'later/s.py', 'pages/[id].html', 'src/a.ts', 'src/deep/new.ts'];
  await expect.poll(() => [...seen].sort()).toEqual(expected);
  write('dist/fresh.js');
  await expect.poll(() => seen.has('dist/fresh.js')).toBe(true);
});

test('a build that writes into the watched folder does not go on for ever', async () => {
  const folder = scratchFolder();
  const wire = memoryWire();
  const connection = await connected(stdio(scriptedServer({})), wire);
  const loop = new EditLoop(connection, { folder, globs: ['.'], build: 'echo $$ > built.txt' }, wire.log);
  onTestFinished(() => loop.stop());
  await expect.poll(() => wire.find('method:watching')).toHaveLength(1);
  for (const text of ['one', 'two']) {
    writeFileSync(join(folder, 'source.txt'), text);
    await once(loop, 'restarted');
  }
  expect(wire.find('method:connected')).toHaveLength(3);
});
