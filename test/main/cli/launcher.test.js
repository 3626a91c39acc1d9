import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { parseArguments } from '../../../src/main/cli/arguments';
import { ownArguments } from '../../../src/main/cli/own-arguments';
import { node, root } from '../../support/system.js';

const run = (args, env) =>
  spawnSync(node, ['bin/viewfinder.js', ...args], { cwd: root, encoding: 'utf8', env: { ...process.env, ...env } });

test('everything after -- belongs to the server', () => {
  expect(
    parseArguments(['--env', 'A=b=c', '--cwd', 'sub', '--call', 't', '--', 'run', '--help', '--', '--call'], '/base'),
  ).toMatchObject({
    form: 'window',
    call: 't',
    target: { command: 'run', args: ['--help', '--', '--call'], env: { A: 'b=c' }, cwd: '/base/sub' },
  });
});

test("started without the launcher, Chromium's switches are not ours, and the server's are untouched", () => {
  const words = ['--no-sandbox', '--ozone-platform=x11', '--call', 't', '--', 'run', '--no-sandbox'];
  expect(ownArguments(['viewfinder', ...words], true)).toEqual(words.slice(2));
  expect(ownArguments(['electron', '--inspect', 'app', ...words], false)).toEqual(words.slice(2));
});

test('a URL takes headers', () => {
  expect(
    parseArguments(['http://localhost:1/mcp', '--header', 'A: b', '--header', 'C: d'], '/').target.headers,
  ).toEqual({ A: 'b', C: 'd' });
});

test.each([
  [['--nope'], /unknown option/],
  [['node', 'server.js'], /goes after --/],
  [['--call', 't'], /needs a server/],
  [['--call', 't', '--args', '[1]', '--', 'x'], /--args must be a JSON object/],
  [['--env', 'oops', '--', 'x'], /KEY=value/],
  [['--build', 'make', '--', 'x'], /--build needs --watch/],
  [['check', '--profile', 'clod', '--', 'x'], /neither a profile nor a file.*claude/],
])('%j is a usage error', (args, message) => {
  expect(run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('--help needs no display, and opening the window without one says what to do', () => {
  const noDisplay = { DISPLAY: '', WAYLAND_DISPLAY: '' };
  expect(run(['--help'], noDisplay)).toMatchObject({ status: 0, stdout: expect.stringContaining('Examples:') });
  if (process.platform === 'linux')
    expect(run([], noDisplay)).toMatchObject({ status: 2, stderr: expect.stringContaining('xvfb-run') });
});
