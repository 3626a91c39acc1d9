import { runScript } from '../bin/system.js';
import { runOnElectron } from './checkout.js';

await runScript(() => runOnElectron(['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]));
