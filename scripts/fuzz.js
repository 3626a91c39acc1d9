// Runs the property tests for longer, from a new seed. FUZZ_SEED repeats a run, and FUZZ_RUNS sets its length.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../bin/launch.js';
import { runScript, say } from '../bin/system.js';
import { runOnElectron } from './checkout.js';

process.env.FUZZ_SEED ??= String(Date.now() % 1e9);
process.env.FUZZ_RUNS ??= '10000';
say(`FUZZ_SEED=${process.env.FUZZ_SEED} FUZZ_RUNS=${process.env.FUZZ_RUNS}`);
const files = readdirSync(join(root, 'test'), { recursive: true, encoding: 'utf8' })
  .map((name) => join(root, 'test', name))
  .filter((path) => path.endsWith('.test.js') && readFileSync(path, 'utf8').includes('fc.assert'));
await runScript(() => runOnElectron(['node_modules/vitest/vitest.mjs', 'run', '--testTimeout=3600000', ...files]));
