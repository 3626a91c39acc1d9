import { type Entry, isReply, senderOf } from '../../shared/log/entry';
import { termFor } from '../../shared/log/filter';
import type { Rule } from '../../shared/rules';
import { ask, useApp } from '../state';

export function newRule(filter: string, action: Rule['action'] = { type: 'hold' }): Rule {
  return { id: crypto.randomUUID(), enabled: true, filter, action };
}

/** Adds a rule, or replaces the one with its id. */
export function saveRule(rule: Rule): Promise<void> {
  const { rules } = useApp.getState().debugger;
  const isKnown = rules.some(({ id }) => id === rule.id);
  return ask('debug.rules', {
    rules: isKnown ? rules.map((each) => (each.id === rule.id ? rule : each)) : [...rules, rule],
  });
}

export function deleteRule(rule: Rule): Promise<void> {
  return ask('debug.rules', { rules: useApp.getState().debugger.rules.filter(({ id }) => id !== rule.id) });
}

/** A filter for the messages that are like this one. */
export function filterLike(entry: Entry): string {
  const name = entry.method === 'tools/call' && entry.kind !== 'error' ? ` ${termFor('name', entry.summary)}` : '';
  return `${termFor('method', entry.method)}${name} link:${entry.link} from:${senderOf(entry)}${isReply(entry) ? ' is:reply' : ''}`;
}
