// Checks what a server sent against the MCP schema. Nothing here changes or hides it.
import { CallToolResultSchema } from '@modelcontextprotocol/core';
import type { z } from 'zod';
import { at, isObject, objectAt } from '../../shared/json';
import { breachesOf } from '../../shared/schema';
import { messageOf } from '../../shared/text';
import type { Frame } from '../wire/frame';

const MAX_PROBLEMS = 10;

/** Each way in which a value breaks a schema, as `path: what is wrong`. */
export function schemaProblems(schema: z.ZodType, value: unknown): string[] {
  try {
    const issues = schema.safeParse(value).error?.issues ?? [];
    return issues.flatMap((issue) => describeIssue(issue, [])).slice(0, MAX_PROBLEMS);
  } catch (error) {
    return [`It could not be checked: ${messageOf(error)}`];
  }
}

function describeIssue(issue: z.core.$ZodIssue, parent: PropertyKey[]): string[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    // The member that the author meant is one whose `type` fits, and of those the nearest.
    const distance = (issues: z.core.$ZodIssue[]): number =>
      issues.length + (issues.some((each) => each.path[0] === 'type') ? 100 : 0);
    const [nearest = []] = issue.errors.toSorted((a, b) => distance(a) - distance(b));
    if (distance(nearest) > 100) return [`${formatPath([...path, 'type'])}: not a known type`];
    return nearest.flatMap((each) => describeIssue(each, path));
  }
  const message = issue.message.replace(/^Invalid input: /, '').replace(/, received undefined$/, ', but it is missing');
  return [path.length > 0 ? `${formatPath(path)}: ${message}` : message];
}

function formatPath(path: PropertyKey[]): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
}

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
