/**
 * A posted message as JSON. `postMessage` carries values that JSON cannot hold, and each becomes
 * `{"$notJson": what it was}`. An undefined property is left out, as every JSON-RPC peer treats it.
 */
export function serialize(data: unknown): string {
  const ancestors: unknown[] = [];
  function mark(this: unknown, key: string): unknown {
    const value = (this as Record<string, unknown>)[key];
    if (typeof value === 'bigint') return notJson(`BigInt ${value}`);
    if (typeof value === 'number' && !Number.isFinite(value)) return notJson(String(value));
    if (value === undefined && (Array.isArray(this) || ancestors.length === 0)) return notJson('undefined');
    if (typeof value !== 'object' || value === null) return value;

    const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (type === 'Date') return notJson(`Date ${(value as Date).toJSON()}`);
    if (type !== 'Object' && type !== 'Array') return notJson(type);
    while (ancestors.length > 0 && ancestors.at(-1) !== this) ancestors.pop();
    if (ancestors.includes(value)) return notJson('circular reference');
    ancestors.push(value);
    return value;
  }
  try {
    return JSON.stringify(data, mark);
  } catch (error) {
    return JSON.stringify(notJson(String(error)));
  }
}

function notJson(what: string): object {
  return { $notJson: what };
}
