import { arrayAt, at, objectAt, stringAt } from '../../shared/json';
import { defaultsOf, fitsVariant, type Variant, variantsOf } from '../../shared/schema';
import { clip } from '../../shared/text';

/** What a value becomes when the user picks a variant for it. An object keeps the properties that still fit. */
export function valueFor({ type, schema, choices }: Variant, old: unknown, root: unknown): unknown {
  if (choices) return choices[0]?.value;
  if (type !== 'object')
    return {
      string: '',
      number: schema.minimum ?? 0,
      integer: schema.minimum ?? 0,
      boolean: false,
      array: [],
      null: null,
      any: old ?? null,
    }[type];
  const kept = Object.entries(objectAt(old) ?? {}).filter(([name, value]) => {
    const property = at(schema, 'properties', name);
    return property !== undefined && variantsOf(property, root).some((variant) => fitsVariant(variant, value));
  });
  return { ...defaultsOf(schema, root), ...Object.fromEntries(kept) };
}

export function labelOf({ type, schema, choices }: Variant, all: Variant[], root: unknown): string {
  if (choices) return 'choice';
  if (type === 'any') return 'JSON';
  if (all.filter((each) => each.type === type).length === 1) return type;
  const properties = Object.entries(objectAt(schema, 'properties') ?? {});
  const tag = properties
    .map(([, property]) => variantsOf(property, root)[0]?.choices)
    .find((each) => each?.length === 1)?.[0]?.value;
  const names = arrayAt(schema, 'required').length > 0 ? arrayAt(schema, 'required') : properties.map(([name]) => name);
  return clip(
    stringAt(schema, 'title') ?? stringAt(tag) ?? stringAt(schema, 'format') ?? (names.join(', ') || type),
    40,
  );
}
