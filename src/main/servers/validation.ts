// Checks what a server sent against the MCP schema. Nothing here changes or hides it.
import { CallToolResultSchema } from '@modelcontextprotocol/core';
import { at, isObject, objectAt } from '../../shared/json';
import { breachesOf } from '../../shared/schema';
import { schemaProblems } from '../../shared/schema-problems';
import { messageOf } from '../../shared/text';
import type { Frame } from '../wire/frame';

export function resultProblems({ entry, value }: Pick<Frame, 'entry' | 'value'>): string[] {
  if (entry.kind === 'invalid') return ['The reply is not valid JSON-RPC 2.0.'];
  if (entry.kind === 'error') return [];
  const result = at(value, 'result');
  // The SDK's schema fills in a missing `content`, which the protocol requires.
  const missing =
    isObject(result) && result.content === undefined ? ['content: expected array, but it is missing'] : [];
  return [...missing, ...schemaProblems(CallToolResultSchema, result)];
}

/** How a result breaks its tool's `outputSchema`. Error results are exempt. */
export function outputProblems(tool: unknown, result: unknown): string[] {
  const schema = objectAt(tool, 'outputSchema');
  if (!schema || !isObject(result) || result.isError === true) return [];
  if (result.structuredContent === undefined)
    return ['structuredContent: the tool has an outputSchema, but it is missing'];
  try {
    return breachesOf(schema, result.structuredContent, 'structuredContent');
  } catch (error) {
    return [`outputSchema: it cannot be applied: ${messageOf(error)}`];
  }
}
