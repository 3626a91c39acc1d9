// Reading JSON Schema: references, unions and defaults.
import { arrayAt, at, isExactInteger, isObject, type JsonObject, objectAt, sameJson, stringAt } from './json';

const MAX_DEPTH = 8;
const MAX_VARIANTS = 200;
const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'] as const;

/** One shape that a value may have: a schema with no reference or union left at its top. */
export interface Variant {
  /** `any` where the schema does not say. */
  type: (typeof TYPES)[number] | 'any';
  schema: JsonObject;
  /** The values, where the schema lists them. */
  choices?: { value: unknown; title?: string }[];
}

/** The shapes that a schema allows. Local references are followed in `root`, and a cycle among them ends as `any`. */
export function variantsOf(schema: unknown, root: unknown): Variant[] {
  const variants = branchesOf(schema, root, { left: 20 * MAX_VARIANTS }, 0).flatMap(typesOf);
  // A union of constants is one list of choices.
  const merged: Variant[] = [];
  for (const variant of variants) {
    const twin = variant.choices && merged.find(({ type, choices }) => choices && type === variant.type);
    if (twin) twin.choices = [...(twin.choices ?? []), ...(variant.choices ?? [])];
    else merged.push(variant);
  }
  return merged.length > 0 ? merged : [{ type: 'any', schema: {} }];
}

function branchesOf(schema: unknown, root: unknown, budget: { left: number }, depth: number): JsonObject[] {
  if (!isObject(schema) || depth > MAX_DEPTH || budget.left-- < 0) return [{}];
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  const inner = (part: unknown): JsonObject[] => branchesOf(part, root, budget, depth + 1);
  const path = typeof $ref === 'string' && $ref.startsWith('#') ? $ref.split('/').slice(1).map(unescapeKey) : undefined;
  const parts = [
    path ? inner(at(root, ...path)).map((each) => ({ title: path.at(-1), ...each })) : [],
    ...arrayAt(allOf).map(inner),
    ...[anyOf, oneOf].map((union) => arrayAt(union).flatMap(inner)),
  ].filter(({ length }) => length > 0);
  const combined = parts.reduce<JsonObject[]>(
    (sofar, part) => sofar.flatMap((a) => part.map((b) => merge(a, b))).slice(0, MAX_VARIANTS),
    [{}],
  );
  // A branch's own title is what tells it from the others.
  return combined.map((branch) => ({ ...merge(branch, own), ...(combined.length > 1 && { title: branch.title }) }));
}

function unescapeKey(part: string): string {
  return part
    .replace(/(%[\da-f]{2})+/gi, (code) => new URLSearchParams(`k=${code}`).get('k') ?? code)
    .replaceAll('~1', '/')
    .replaceAll('~0', '~');
}

function merge(a: JsonObject, b: JsonObject): JsonObject {
  const [ours, theirs] = [objectAt(a, 'properties'), objectAt(b, 'properties')];
  const both = (name: string): unknown =>
    ours?.[name] && theirs?.[name] ? { allOf: [theirs[name], ours[name]] } : (at(ours, name) ?? at(theirs, name));
  const names = Object.keys({ ...theirs, ...ours });
  const required = [...arrayAt(a, 'required'), ...arrayAt(b, 'required')];
  return {
    ...a,
    ...b,
    ...((ours ?? theirs) && { properties: Object.fromEntries(names.map((name) => [name, both(name)])) }),
    ...(required.length > 0 && { required }),
  };
}

function typesOf(schema: JsonObject): Variant[] {
  const listed = 'const' in schema ? [schema.const] : arrayAt(schema, 'enum');
  const orNull = schema.nullable === true ? [{ type: 'null', schema } as const] : [];
  if (listed.length > 0) {
    const titleAt = (index: number): string | undefined =>
      'const' in schema ? stringAt(schema, 'title') : stringAt(schema, 'enumNames', index);
    const choiceAt = (value: unknown, index: number): Variant =>
      value === null
        ? { type: 'null', schema }
        : { type: typeOf(value), schema, choices: [{ value, title: titleAt(index) }] };
    return [...listed.map(choiceAt), ...orNull];
  }
  const implied =
    (schema.properties ?? schema.required) ? 'object' : (schema.items ?? schema.prefixItems) ? 'array' : 'any';
  const named = [schema.type].flat().flatMap((type) => TYPES.find((known) => known === type) ?? []);
  return [...(named.length > 0 ? named : ([implied] as const)).map((type) => ({ type, schema })), ...orNull];
}

function typeOf(value: unknown): Variant['type'] {
  if (value === null) return 'null';
  if (isExactInteger(value)) return 'number';
  return Array.isArray(value) ? 'array' : (typeof value as Variant['type']);
}

/** Whether a value can be edited as this variant. It need not be valid. */
export function fitsVariant({ type, choices }: Variant, value: unknown): boolean {
  if (choices) return choices.some((choice) => sameJson(choice.value, value));
  return type === 'any' || (type === 'integer' ? 'number' : type) === typeOf(value);
}

/** The variant that a value is most likely meant as, or -1. */
export function variantIndexOf(variants: Variant[], value: unknown, root: unknown): number {
  const score = (variant: Variant): number => {
    if (!fitsVariant(variant, value)) return -Infinity;
    if (variant.type !== 'object' || variants.length === 1) return variant.type === 'any' ? -1000 : 0;
    const missing = arrayAt(variant.schema, 'required').filter((name) => at(value, String(name)) === undefined);
    const points = Object.entries(value as JsonObject).map(([name, each]) => {
      const property = at(variant.schema, 'properties', name);
      return property === undefined
        ? -1
        : variantsOf(property, root).some((shape) => fitsVariant(shape, each))
          ? 1
          : -10;
    });
    return points.reduce((sum, each) => sum + each, -missing.length / 2);
  };
  const scores = variants.map(score);
  return Math.max(...scores) === -Infinity ? -1 : scores.indexOf(Math.max(...scores));
}

/** The values that an object's schema itself gives: its defaults, and the constants that it requires. */
export function defaultsOf(schema: JsonObject, root: unknown): JsonObject {
  const pairs = Object.entries(objectAt(schema, 'properties') ?? {}).flatMap(([name, property]) => {
    const variants = variantsOf(property, root);
    const given = variants.find((variant) => 'default' in variant.schema)?.schema.default;
    const choices =
      variants.length === 1 && arrayAt(schema, 'required').includes(name) ? variants[0]?.choices : undefined;
    const value = given === undefined && choices?.length === 1 ? choices[0]?.value : given;
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(pairs) as JsonObject;
}

/** What a form starts with. */
export function initialValueOf(schema: unknown): JsonObject {
  const [first] = variantsOf(schema, schema);
  return objectAt(first?.schema, 'default') ?? defaultsOf(first?.schema ?? {}, schema);
}
