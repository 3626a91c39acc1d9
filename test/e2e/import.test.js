import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchApp } from '../support/app.js';
import { check } from '../support/check.js';
import { scratchFile, scratchFolder } from '../support/system.js';
import { plainView, scriptedServer } from '../support/views.js';

const entryFor = ([command, ...args], more) => ({ command, args, ...more });

test("another client's config is found and imported without starting anything, and can be copied back out", async () => {
  const user = scratchFolder();
  const starts = join(user, 'starts');
  const good = entryFor(scriptedServer({ p: { reportsProcess: true } }, '--starts', starts), {
    env: { API_KEY: '${env:MY_KEY}' },
  });
  mkdirSync(join(user, '.cursor'));
  writeFileSync(join(user, '.cursor/mcp.json'), JSON.stringify({ mcpServers: { bad: { args: [] }, good } }));
  const app = await launchApp([], { env: { HOME: user } });
  await app.page.getByRole('button', { name: /^Import from/ }).click();
  await app.page.getByLabel('Config file').selectOption(join(user, '.cursor/mcp.json'));
  await app.page.getByText('It has neither a command').waitFor();
  await app.button('Import 1 server').click();
  await app.page.getByText('good: It needs a value for MY_KEY.').waitFor();
  await app.page.getByLabel('MY_KEY has no value').fill('typed');
  await app.button('Import 1 server').click();
  await app.page.getByText('Not connected').waitFor();
  expect(existsSync(starts)).toBe(false);

  await app.button('Actions for good').click();
  await app.page.getByRole('menuitem', { name: 'Copy as mcpServers JSON' }).click();
  await expect
    .poll(async () => JSON.parse(await app.clipboard()))
    .toEqual({ mcpServers: { good: { ...good, env: { API_KEY: 'typed' } } } });

  await app.button('Add a server').click();
  await app.page.getByLabel('Command or URL').focus();
  await app.page.keyboard.press('ControlOrMeta+v');
  await app.button('Import 1 server').click();
  await app.button('Connect').click();
  await app.pick('p');
  expect((await app.state()).servers).toHaveLength(1);
});

test('--config names a missing variable in check, and the window asks for it and goes on', async () => {
  const entry = entryFor(scriptedServer({ t: { html: plainView() } }), { env: { KEY: '${input:api-key}' } });
  const config = scratchFile('mcp.json', JSON.stringify({ servers: { app: entry, other: { command: 'x' } } }));
  expect(await check(['--config', config])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--server: app, other'),
  });
  expect(await check(['--config', config, '--server', 'app'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a value for api-key'),
  });
  expect((await check(['--config', config, '--server', 'app', '--env', 'api-key=1'])).code).toBe(0);

  const app = await launchApp(['--config', config, '--server', 'app', '--call', 't']);
  await app.page.getByLabel('api-key has no value').fill('1');
  await app.button('Import 1 server').click();
  await app.view('hello');
});
