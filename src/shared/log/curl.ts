import { quoteWord } from '../command-line';
import { objectAt, stringAt } from '../json';

/** A curl command for the payload of an `http` or `network` entry. Masked headers stay masked. */
export function curlFor(payload: unknown): string {
  const request = objectAt(payload, 'request') ?? payload;
  const headers = objectAt(request, 'headers') ?? objectAt(request, 'requestHeaders') ?? {};
  const body = stringAt(request, 'body') ?? stringAt(request, 'postData');
  const options = [
    ['--request', stringAt(request, 'method') ?? 'GET'],
    ['--url', stringAt(request, 'url') ?? ''],
    // A header that starts with @ would make curl read a file.
    ...Object.entries(headers).map(([name, value]) => ['--header', `${name.replace(/^@+/, '')}: ${String(value)}`]),
    ...(body === undefined ? [] : [['--data-raw', body]]),
  ];
  return ['curl --globoff', ...options.map((words) => words.map(quoteWord).join(' '))].join(' \\\n  ');
}
