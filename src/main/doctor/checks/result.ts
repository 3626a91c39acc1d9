import { finding, type Finding } from '../../../shared/findings';
import { viewLinkOf } from '../../../shared/host/ui-meta';
import { arrayAt, at, stringAt } from '../../../shared/json';
import { SCHEMA_CHECK_MS } from '../../../shared/limits';
import { clip, formatDuration } from '../../../shared/text';
import { resultProblems } from '../../servers/validation';
import type { Frame } from '../../wire/frame';

/** A number outside any string. The first branch steps over strings. */
const INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])/g;
const MAX_SCANNED = 2 ** 20;

/** What is wrong with a reply to `tools/call` that is not a JSON-RPC error. */
export function resultFindings(
  name: string,
  tool: unknown,
  reply: Pick<Frame, 'entry' | 'value'>,
  text = '',
): Finding[] {
  const result = at(reply.value, 'result');
  const { malformed, mismatches } = resultProblems(tool, reply);
  const found: Finding[] = [];
  if (malformed.length > 0) {
    const message = `The result of ${name} breaks the MCP schema: ${malformed.join('; ')}. Hosts and Views built on the SDK discard such a result.`;
    found.push(
      finding(
        'result/malformed',
        message,
        'Return a content array whose blocks each have the fields of their type: an image needs data and mimeType.',
      ),
    );
  }
  if (!mismatches) {
    const message = `The result of ${name} was not checked against its outputSchema, which took over ${formatDuration(SCHEMA_CHECK_MS)} to apply. A host that checks it may stall.`;
    found.push(finding('result/slow-schema', message, 'Look for a pattern that backtracks, or return less.'));
  } else if (mismatches.length > 0) {
    const message = `The result of ${name} breaks its outputSchema, so hosts built on the SDK reject it: ${mismatches.join('; ')}`;
    found.push(
      finding('result/output-schema', message, 'Make structuredContent fit the outputSchema, or correct the schema.'),
    );
  }
  const words = arrayAt(result, 'content')
    .map((block) => stringAt(block, 'text')?.trim())
    .find(Boolean);
  if (viewLinkOf(tool) && at(result, 'isError') === true) {
    found.push(
      finding(
        'result/is-error',
        `${name} returned an error: ${clip(words ?? '(no text)', 300)}`,
        'Check the arguments. A host need not show the View for an error.',
      ),
    );
  } else if (viewLinkOf(tool) && !words) {
    found.push(
      finding(
        'result/no-text',
        `The result of ${name} has no text in content, so the model, and any host without Views, gets nothing.`,
        'Add a text block that sums up the result.',
      ),
    );
  }
  const scanned = text.length <= MAX_SCANNED && /\d{16}/.test(text) ? text : '';
  const unsafe = scanned
    .matchAll(INTEGER)
    .find(([, digits]) => digits !== undefined && BigInt(digits) !== BigInt(Number(digits.slice(0, 300))));
  if (unsafe) {
    found.push(
      finding(
        'result/unsafe-integer',
        `The result of ${name} holds ${clip(unsafe[0], 40)}, which JavaScript hosts and Views will round.`,
        'Send it as a string.',
        { key: name },
      ),
    );
  }
  return found;
}
