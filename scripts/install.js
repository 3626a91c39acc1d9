import { runScript } from '../bin/system.js';
import { install } from './checkout.js';

await runScript(() => {
  install();
  return 0;
});
