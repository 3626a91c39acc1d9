import type { Failure } from '../../shared/servers';
import { messageOf } from '../../shared/text';

/** An error that already says what happened in the user's terms. */
export class ConnectionError extends Error {
  constructor(
    readonly failure: Failure,
    options?: ErrorOptions,
  ) {
    super(failure.title, options);
  }
}

export function failureOf(error: unknown): Failure {
  for (let link = error; link instanceof Error; link = link.cause) {
    if (link instanceof ConnectionError) return link.failure;
  }
  return { title: 'The handshake failed', detail: messageOf(error) };
}
