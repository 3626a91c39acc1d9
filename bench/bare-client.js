// The floor: prints how many milliseconds a client that only parses each line takes to receive a flood.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const server = spawn(process.execPath, [join(import.meta.dirname, 'load-server.js')], {
  stdio: ['pipe', 'pipe', 'inherit'],
});
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
let started;

send({ id: 1, method: 'initialize', params: {} });
createInterface({ input: server.stdout }).on('line', (line) => {
  const { id } = JSON.parse(line);
  if (id === 1) {
    started = performance.now();
    send({ id: 2, method: 'tools/call', params: { name: 'flood', arguments: { count: Number(process.argv[2]) } } });
  } else if (id === 2) {
    console.log(String(performance.now() - started));
    server.stdin.end();
  }
});
