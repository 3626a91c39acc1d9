import type { Entry } from '../../shared/log/entry';
import { maskSecrets, maskUrl } from '../../shared/secrets';
import { type Log, now, type Source } from '../log/log';

export type HttpEnding = { response: Response; body?: string } | { error: string };

/** Starts timing an HTTP exchange. The returned function logs it, with its secrets masked. */
export function beginExchange(
  log: Log,
  source: Source,
  url: string,
  init: RequestInit,
  cause?: Entry,
): (ending: HttpEnding) => void {
  const started = now();
  const method = init.method ?? 'GET';
  const request = { method, url: maskUrl(url), headers: maskSecrets(new Headers(init.headers)), body: init.body };
  return (ending) => {
    const draft = { kind: 'http', direction: 'out', method, cause, duration: now() - started } as const;
    if ('error' in ending) {
      log.record(source, { ...draft, status: 'failed', summary: ending.error }, { request, error: ending.error });
      return;
    }
    const { status, statusText, headers } = ending.response;
    // A server may refuse the optional stream, the end of a session, and a probe for an era that it does not know.
    const mayRefuse = method !== 'POST' ? status === 405 || status === 404 : cause?.method === 'server/discover';
    log.record(
      source,
      { ...draft, status: status < 400 ? 'ok' : mayRefuse ? null : 'failed', summary: `${status} ${request.url}` },
      { request, response: { status, statusText, headers: maskSecrets(headers), body: ending.body } },
    );
  };
}
