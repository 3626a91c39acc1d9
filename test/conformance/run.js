// Runs the client scenarios of the MCP conformance suite against our connection code, and prints the score.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';

const outDir = mkdtempSync(join(tmpdir(), 'viewfinder-conformance-'));
const output = { entryFileNames: '[name].mjs', chunkFileNames: '[name].mjs' };
await build({
  configFile: false,
  logLevel: 'error',
  ssr: { noExternal: true },
  build: { ssr: join(import.meta.dirname, 'client.js'), outDir, rolldownOptions: { output } },
});

// Its argument parser would take Electron for a packaged app, and skip one word too few.
const suite = (...args) =>
  spawnSync(
    process.execPath,
    [
      '--import=data:text/javascript,process.defaultApp=true',
      'node_modules/@modelcontextprotocol/conformance/dist/index.js',
      ...args,
    ],
    { encoding: 'utf8' },
  );
const all = [...suite('list', '--client').stdout.matchAll(/^\s+- (\S+)/gm)].map(([, name]) => name);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;

let passed = 0;
for (const scenario of chosen) {
  const { status, stdout, stderr } = suite(
    'client',
    '--scenario',
    scenario,
    '--command',
    `${process.execPath} ${join(outDir, 'client.mjs')}`,
  );
  console.log(status === 0 ? 'pass' : 'FAIL', scenario, /Passed: .*/.exec(stdout + stderr)?.[0] ?? '');
  if (status === 0) passed++;
  else if (chosen !== all) console.log(stdout, stderr);
}
console.log(`${passed} of ${chosen.length} scenarios pass`);
rmSync(outDir, { recursive: true });
