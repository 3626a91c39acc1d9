#!/usr/bin/env node
import { launch } from './launch.js';
import { runScript } from './system.js';

await runScript(() => launch(process.argv.slice(2)));
