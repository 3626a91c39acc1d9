// What the conformance suite starts: our Connection, with a user who accepts every default and calls every tool.
import { Log } from '../../src/main/log/log';
import { Connection } from '../../src/main/servers/connection';
import { ToolCall } from '../../src/main/servers/tool-call';
import { Breakpoints } from '../../src/main/wire/breakpoints';
import { Clock } from '../../src/main/wire/clock';
import { sampleArguments } from '../../src/shared/sample-arguments';
import { initialValueOf } from '../../src/shared/schema';

const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
// What a user would enter under OAuth for each scenario.
const oauth = {
  clientId: scenario.endsWith('cimd') ? 'https://conformance-test.local/client-metadata.json' : given.client_id,
  clientSecret: given.client_secret,
  privateKey: given.private_key_pem,
  machine: scenario.includes('client-credentials'),
  identity: given.idp_id_token && {
    tokenEndpoint: given.idp_token_endpoint,
    clientId: given.idp_client_id,
    idToken: given.idp_id_token,
  },
};
const user = {
  ask: async (question) => (question.kind === 'form' ? JSON.stringify(initialValueOf(question.schema)) : ''),
  openLink: (url) => fetch(url),
};

const clock = new Clock();
const log = new Log({ append: ({ method, summary }) => console.log(method, summary), update() {}, backlog() {} });
const target = { type: 'http', url: process.argv.at(-1), headers: {}, oauth };
const connection = new Connection(
  { id: 'suite', key: 'suite', name: 'suite', target },
  { log, clock, interceptor: new Breakpoints(clock) },
  { user },
);
await connection.connect();
for (const { key, raw } of connection.catalog.tools.items) {
  await new ToolCall(connection, key, raw, sampleArguments(raw.inputSchema).args).done;
}
const { failure } = connection.status;
if (failure) console.error(failure);
await connection.disconnect();
process.exit(failure ? 1 : 0);
