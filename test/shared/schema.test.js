import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { breachesOf } from '../../src/main/servers/breaches';
import { checkCommand } from '../../src/shared/calls';
import { initialValueOf, variantIndexOf, variantsOf } from '../../src/shared/schema';

const shapes = (schema, root = schema) =>
  variantsOf(schema, root).map(({ type, choices }) => choices?.map(({ value }) => value) ?? type);

test('R43: references, nullable types and unions of constants are unwrapped', () => {
  const root = { $defs: { 'a/b c': { enum: ['x', 'y'] }, Loop: { $ref: '#/$defs/Loop' } } };
  expect(shapes({ anyOf: [{ $ref: '#/$defs/a~1b%20c' }, { type: 'null' }] }, root)).toEqual([['x', 'y'], 'null']);
  expect(shapes({ type: ['integer', 'null'] })).toEqual(['integer', 'null']);
  expect(shapes({ type: 'string', oneOf: [{ const: 'a', title: 'A' }, { const: 'b' }] })).toEqual([['a', 'b']]);
  expect(shapes({ $ref: '#/$defs/Loop' }, root)).toEqual(['any']);
  expect(shapes({ $ref: 'https://example.invalid/schema' })).toEqual(['any']);
});

test('a value picks its branch of a union by its tag', () => {
  const branch = (kind) => ({ properties: { kind: { const: kind }, size: { type: 'number' } }, required: ['kind'] });
  const union = { oneOf: [branch('circle'), branch('square')] };
  expect(variantIndexOf(variantsOf(union, union), { kind: 'square', size: 1 }, union)).toBe(1);
  expect(variantIndexOf(variantsOf(union, union), 'text', union)).toBe(-1);
});

test('a value that fails a union hears only of the branch that it is nearest to', () => {
  const branch = (kind, field) => ({ type: 'object', properties: { kind: { const: kind } }, required: [field] });
  const schema = {
    properties: { pay: { anyOf: [{ type: 'null' }, { oneOf: [branch('card', 'number'), branch('bank', 'iban')] }] } },
  };
  expect(breachesOf(schema, { pay: { kind: 'bank' } }, 'arguments')).toEqual([
    expect.stringMatching(/^arguments.pay: .*"iban"/),
  ]);
});

test('a schema that would take years to apply is given up, and the next one still works', () => {
  const twice = (next) => ({ anyOf: [{ $ref: `#/$defs/${next}` }, { $ref: `#/$defs/${next}` }] });
  const $defs = Object.fromEntries(
    Array.from({ length: 60 }, (_, level) => [level, level < 59 ? twice(level + 1) : {}]),
  );
  expect(breachesOf({ $defs, $ref: '#/$defs/0' }, 1, 'it')).toBeNull();
  expect(breachesOf({ pattern: '^(a+)+$' }, `${'a'.repeat(80)}!`, 'it')).toBeNull();
  expect(breachesOf({ pattern: '^(a+)+$' }, 'a!', 'it')).toEqual([expect.stringMatching(/^it: .*pattern/)]);
});

test('R42: a form starts with the defaults, null among them, and invents nothing', () => {
  const properties = {
    a: { type: 'string' },
    b: { type: 'array' },
    c: { type: ['string', 'null'], default: null },
    d: { default: 0 },
  };
  expect(initialValueOf({ type: 'object', properties, required: ['a', 'b'] })).toEqual({ c: null, d: 0 });
});

test('any JSON can be read as a schema, and a web of references stays small', () => {
  const keyword = fc.constantFrom(
    '$ref',
    'anyOf',
    'oneOf',
    'allOf',
    'type',
    'properties',
    'enum',
    'const',
    'required',
    'default',
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(
      keyword,
      fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('#', '#/properties', 'object'),
        fc.jsonValue({ maxDepth: 1 }),
        tie('schema'),
        fc.array(tie('schema'), { maxLength: 3 }),
      ),
      { maxKeys: 4 },
    ),
  }));
  fc.assert(fc.property(schema, (any) => variantsOf(any, any).length > 0 && typeof initialValueOf(any) === 'object'));
  const web = { anyOf: Array(30).fill({ $ref: '#' }) };
  expect(variantsOf(web, web).length).toBeLessThanOrEqual(200);
});

test('a copied check command is read back by a shell as it was meant, and holds no secret', () => {
  const target = {
    type: 'stdio',
    command: 'node',
    args: ['my server.js', '$(boom)'],
    env: { API_KEY: 'hunter2', MODE: "it's" },
    cwd: '/a b',
  };
  const command = checkCommand({ target }, 'a`b`', '{ "n": 9007199254740993 }');
  expect(command).not.toContain('hunter2');
  const words = execFileSync('sh', ['-c', `API_KEY='k k'; printf '%s\\n' ${command}`], { encoding: 'utf8' });
  expect(words.trim().split('\n').join('|')).toBe(
    `viewfinder|check|--tool|a\`b\`|--args|{"n":9007199254740993}|--env|API_KEY=k k|--env|MODE=it's|--cwd|/a b|--|node|my server.js|$(boom)`,
  );
});
