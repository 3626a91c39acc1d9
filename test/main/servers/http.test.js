import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { connected, connectionTo, http, stdio, textOf } from '../../support/engine.js';
import { fixture, freePort, node, serveHttp } from '../../support/system.js';

async function modernUrl() {
  const launcher = connectionTo(stdio([node, fixture('modern-server.js'), '--http']));
  void launcher.connect();
  await expect.poll(() => launcher.status.printedUrl).toBeDefined();
  return launcher.status.printedUrl;
}

/** An older server whose `tools/call` is answered by the test. */
function legacyServer(onCall, onOther = (_request, response) => response.writeHead(405).end()) {
  return serveHttp(async (request, response) => {
    if (request.method !== 'POST') return onOther(request, response);
    const { id, method } = await json(request);
    if (method === 'tools/call') return onCall(id, response);
    if (method !== 'initialize') return response.writeHead(id === undefined ? 202 : 400).end();
    const result = { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 'old', version: '1' } };
    response.writeHead(200, {
      'content-type': 'application/json',
      'mcp-session-id': 'abc',
      'set-cookie': 'sid=hunter2',
    });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
}
const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
const replyEvent = (id) =>
  `data: ${JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: 'ok' }] } })}\n\n`;

test('a modern server gets arguments mirrored into headers', async () => {
  const connection = await connected(http(await modernUrl()));
  expect(connection.handshake.era).toBe('modern');
  expect(textOf(await connection.call('locate', { region: 'north' }))).toBe('in north');
  expect(connection.logged('kind:http mcp-param-region')).toHaveLength(1);
});

test('headers are sent, secrets are masked before storage, and the session is ended', async () => {
  const seen = [];
  const url = await legacyServer(undefined, (request, response) => {
    seen.push(`${request.method} ${request.headers.authorization} ${request.headers['mcp-session-id']}`);
    response.writeHead(405).end();
  });
  const connection = await connected(http(`${url}/?api_key=hunter2`, { Authorization: 'Bearer hunter2' }));
  await connection.disconnect();
  expect(seen).toContain('DELETE Bearer hunter2 abc');
  expect(connection.logged('kind:http [masked]').length).toBeGreaterThan(2);
  expect(connection.logged('hunter2')).toEqual([]);
});

test('a broken event is logged as it came, and the reply after it still arrives', async () => {
  const connection = await connected(
    http(await legacyServer((id, response) => stream(response).end(`data: {oops\n\n${replyEvent(id)}`))),
  );
  expect(textOf(await connection.call('any'))).toBe('ok');
  expect(connection.logged('kind:invalid')[0].text).toBe('{oops');
});

test('a stream that ends with no reply fails its call', async () => {
  const connection = await connected(http(await legacyServer((_id, response) => stream(response).end())));
  expect(await connection.call('any')).toEqual({ failure: 'The response ended with no reply' });
});

test('a stream that ends after an event id is resumed', async () => {
  let pending;
  const url = await legacyServer(
    (id, response) => ((pending = id), stream(response).end('id: 7\nretry: 10\ndata:\n\n')),
    (request, response) =>
      request.headers['last-event-id'] === '7'
        ? stream(response).end(replyEvent(pending))
        : response.writeHead(405).end(),
  );
  expect(textOf(await (await connected(http(url))).call('any'))).toBe('ok');
});

test('an HTTP error on a call gives its status and body', async () => {
  const connection = await connected(
    http(await legacyServer((_id, response) => response.writeHead(502).end('upstream is down'))),
  );
  expect((await connection.call('any')).failure).toMatch(/502.*upstream is down/s);
});

test.each([
  [404, 'text/plain', 'Cannot POST /mpc', /^HTTP 404 Not Found from/],
  [401, 'application/json', '{"error":"no token"}', /^HTTP 401/],
  [500, 'text/plain', 'database is down', /^HTTP 500/],
  [200, 'text/html', '<h1>Welcome</h1>', /not with an MCP reply/],
  [200, 'application/json', '{"hello":1}', /not with an MCP reply/],
])('a failure to connect gives the status and body: %i %s', async (status, type, body, title) => {
  const url = await serveHttp((_request, response) => response.writeHead(status, { 'content-type': type }).end(body));
  expect((await connected(http(url))).status.failure).toMatchObject({
    title: expect.stringMatching(title),
    detail: body,
  });
});

test('a closed port, and https to a plain server, are named', async () => {
  const port = await freePort();
  expect((await connected(http(`http://127.0.0.1:${port}/`))).status.failure.title).toBe(
    `Nothing is listening on 127.0.0.1:${port}`,
  );
  const plain = await serveHttp(() => {});
  expect((await connected(http(plain.replace('http', 'https')))).status.failure.title).toMatch(/does not speak TLS/);
});
