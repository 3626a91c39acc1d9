// Tool calls as the user writes them, and keeps them.
import { z } from 'zod';
import { formatTarget, quoteWord } from './command-line';
import { parseObject } from './json';
import { isSecretName } from './secrets';
import type { SavedServer } from './servers';

export const callRequestSchema = z.object({
  tool: z.string(),
  /** JSON text, as is `meta`, so that large integers keep their digits. */
  args: z.string(),
  meta: z.string().optional(),
  /** Asks for a task of the 2025-11-25 kind, where the tool leaves that open. */
  asTask: z.boolean().optional(),
});
export type CallRequest = z.infer<typeof callRequestSchema>;

/** A call in the history or, with a name, one that was saved. */
export const keptCallSchema = callRequestSchema.extend({ time: z.number(), name: z.string().optional() });
export type KeptCall = z.infer<typeof keptCallSchema>;

/** The command, for a POSIX shell, that checks one call. Secrets stay out of it: each is read from a variable. */
export function checkCommand({ target, options }: SavedServer, tool: string, args: string): string {
  const pair = (name: string, joiner: string, value: string): string =>
    isSecretName(name)
      ? `${quoteWord(name + joiner)}"$${name.replace(/\W/g, '_').toUpperCase().replace(/^\d/, '_$&')}"`
      : quoteWord(name + joiner + value);

  const words = [
    'viewfinder check --tool',
    quoteWord(tool),
    '--args',
    quoteWord(JSON.stringify(parseObject(args, 'The arguments'))),
  ];
  if (options?.protocol) words.push('--protocol', options.protocol);
  if (target.type === 'demo') throw new Error('The demo server has no command line of its own.');
  if (target.type === 'http') {
    for (const [name, value] of Object.entries(target.headers)) words.push('--header', pair(name, ': ', value));
  } else {
    for (const [name, value] of Object.entries(target.env)) words.push('--env', pair(name, '=', value));
    if (target.cwd) words.push('--cwd', quoteWord(target.cwd));
  }
  return [...words, target.type === 'http' ? quoteWord(target.url) : `-- ${formatTarget(target)}`].join(' ');
}
