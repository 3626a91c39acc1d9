import { runScript } from '../bin/system.js';
import { build } from './checkout.js';

await runScript(() => {
  build();
  return 0;
});
