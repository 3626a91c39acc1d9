import { runScript } from '../bin/system.js';
import { runOnElectron } from './checkout.js';

await runScript(() => runOnElectron(['test/conformance/run.js', ...process.argv.slice(2)]));
