import { runScript } from '../bin/system.js';
import { runOnElectron } from './checkout.js';

const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'bench/vitest.config.js'];
await runScript(() => runOnElectron([...vitest, ...process.argv.slice(2)]));
