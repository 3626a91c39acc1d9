import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { SERVERS_FILE } from '../../../src/main/servers/registry';
import { JsonFile } from '../../../src/main/storage/json-file';
import { settingsSchema } from '../../../src/shared/settings';
import { root, scratchFile } from '../../support/system.js';

const sample = readFileSync(join(root, 'test/samples/servers-1.json'), 'utf8');

test.each([
  ['as written', sample],
  ['with a BOM and CRLF', `\uFEFF${sample.replaceAll('\n', '\r\n')}`],
])('servers of format 1 open whole, %s', (_how, text) => {
  const file = new JsonFile(scratchFile('servers.json', text), SERVERS_FILE, expect.unreachable);
  expect(file.value.servers).toEqual(JSON.parse(sample).servers);
});

test.each([
  [sample.slice(0, 60), /JSON/],
  ['{"format": 2}', /format 2, from a newer Viewfinder/],
  ['{"format": 1, "servers": [{}]}', /servers\[0\]/],
])('a file that cannot be read is set aside, never overwritten (%#)', (text, reason) => {
  const path = scratchFile('servers.json', text);
  const warnings = [];
  new JsonFile(path, SERVERS_FILE, (message) => warnings.push(message)).save({ servers: [] });
  const aside = readdirSync(dirname(path)).find((name) => name.endsWith('.unread'));
  expect(readFileSync(join(dirname(path), aside), 'utf8')).toBe(text);
  expect(warnings).toEqual([expect.stringMatching(reason)]);
});

test('settings of format 1 open whole', () => {
  const { format, ...stored } = JSON.parse(readFileSync(join(root, 'test/samples/settings-1.json'), 'utf8'));
  expect([format, settingsSchema.parse(stored)]).toMatchObject([1, stored]);
});
