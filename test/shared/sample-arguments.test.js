import { Validator } from '@cfworker/json-schema';
import { expect, test } from 'vitest';
import { sampleArguments } from '../../src/shared/sample-arguments';

test('defaults and examples are used, and are no guess', () => {
  const properties = { a: { default: 5 }, b: { examples: ['x'] }, c: { type: 'string' }, d: { default: null } };
  expect(sampleArguments({ properties, required: ['b'] })).toEqual({ args: { a: 5, b: 'x' }, guessed: [] });
});

test.each([
  { type: 'integer', exclusiveMinimum: 10, multipleOf: 5 },
  { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
  { type: 'integer', maximum: -3 },
  { type: 'string', minLength: 12 },
  { type: 'string', maxLength: 2 },
  { type: 'string', format: 'date-time' },
  { type: ['null', 'boolean'] },
  { anyOf: [{ type: 'null' }, { enum: ['red', 'green'] }] },
  { type: 'array', minItems: 2, items: { $ref: '#/$defs/node' } },
  { allOf: [{ $ref: '#/$defs/node' }, { required: ['extra'] }] },
])('a required %j gets a valid guess', (value) => {
  const node = {
    type: 'object',
    properties: { id: { type: 'integer' }, next: { $ref: '#/$defs/node' } },
    required: ['id'],
  };
  const schema = { type: 'object', properties: { value }, required: ['value'], $defs: { node } };
  const { args, guessed } = sampleArguments(schema);
  expect(new Validator(schema, '2020-12').validate(args).errors).toEqual([]);
  expect(guessed).toEqual(['value']);
});

test('a schema that requires itself, or is no schema, still gives an object', () => {
  expect(sampleArguments({ type: 'object', properties: { a: { $ref: '#' } }, required: ['a'] }).args).toHaveProperty(
    'a.a',
  );
  expect(sampleArguments('nonsense').args).toEqual({});
});
