import { at, objectAt, sameJson } from '../../shared/json';
import type { AppsDifference, Listed } from '../../shared/servers';

export function appsDifference(withApps: Listed[], without: Listed[]): AppsDifference {
  const byKey = (items: Listed[]): Map<string, unknown> => new Map(items.map(({ key, raw }) => [key, raw]));
  const [ours, theirs] = [byKey(withApps), byKey(without)];
  return {
    onlyWith: [...ours.keys()].filter((key) => !theirs.has(key)),
    onlyWithout: [...theirs.keys()].filter((key) => !ours.has(key)),
    changed: [...ours].flatMap(([tool, raw]) => {
      const fields = theirs.has(tool) ? differingFields(raw, theirs.get(tool), 2) : [];
      return fields.length > 0 ? [{ tool, fields }] : [];
    }),
  };
}

function differingFields(a: unknown, b: unknown, depth: number): string[] {
  return Object.keys({ ...objectAt(a), ...objectAt(b) })
    .filter((key) => !sameJson(at(a, key), at(b, key)))
    .flatMap((key) => {
      const inner = depth > 1 ? differingFields(at(a, key), at(b, key), depth - 1) : [];
      return inner.length > 0 ? inner.map((field) => `${key}.${field}`) : [key];
    });
}
