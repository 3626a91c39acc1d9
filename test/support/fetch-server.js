import { Readable } from 'node:stream';

/** Turns a handler that takes a Request into one for node:http. */
export const nodeHandler = (handle) => async (incoming, outgoing) => {
  const { method, headers } = incoming;
  const body = method === 'POST' ? Readable.toWeb(incoming) : undefined;
  const gone = new AbortController();
  outgoing.on('close', () => gone.abort());
  const response = await handle(
    new Request(`http://${headers.host}${incoming.url}`, {
      method,
      headers,
      body,
      duplex: 'half',
      signal: gone.signal,
    }),
  );
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
  for await (const chunk of response.body ?? []) outgoing.write(chunk);
  outgoing.end();
};
