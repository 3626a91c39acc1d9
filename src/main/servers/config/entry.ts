// From one entry, in any client's spelling, to a server that we can connect.
import { resolve } from 'node:path';
import { parseEnv as parseEnvFile } from 'node:util';
import { parseHeaders, parseUrl } from '../../../shared/command-line';
import { arrayAt, at, isObject, type JsonObject, objectAt, stringAt } from '../../../shared/json';
import type { OAuthSettings, Target } from '../../../shared/servers';
import { portOf } from '../../../shared/urls';
import { expandHome } from '../environment';
import type { Variables } from './variables';

function urlOf(raw: unknown): string | undefined {
  return stringAt(raw, 'httpUrl') ?? stringAt(raw, 'serverUrl') ?? stringAt(raw, 'url') ?? stringAt(raw, 'uri');
}

function commandOf(raw: unknown): string | undefined {
  return stringAt(raw, 'command') ?? stringAt(raw, 'command', 'path') ?? stringAt(raw, 'cmd');
}

/** Zed once nested these under `command`. */
function fieldOf(raw: unknown, key: string): unknown {
  return at(raw, key) ?? at(raw, 'command', key);
}

export function summaryOf(raw: unknown): string {
  return (
    urlOf(raw) ??
    [commandOf(raw), ...arrayAt(fieldOf(raw, 'args')).filter((word) => typeof word !== 'object')].join(' ')
  );
}

export function isDisabled(raw: unknown): boolean {
  return at(raw, 'disabled') === true || at(raw, 'enabled') === false || at(raw, 'enabled') === 'false';
}

/** Throws with what is wrong. The result counts only when `variables` has no needs left. */
export function targetOfEntry(raw: unknown, variables: Variables, workspace: string | undefined): Target {
  if (!isObject(raw)) throw new Error('It is not an object.');
  const [url, command] = [urlOf(raw), commandOf(raw)];
  const type = stringAt(raw, 'type') ?? stringAt(raw, 'transport');
  if (url && command && !type) throw new Error('It has both a command and a URL.');

  if (url && type !== 'stdio') return httpTarget(raw, url, variables);
  if (command?.trim()) return stdioTarget(raw, command, variables, workspace);
  throw new Error(
    raw.settings === undefined
      ? 'It has neither a command, as one string, nor a URL.'
      : 'It belongs to a Zed extension, which keeps its command to itself.',
  );
}

function textOf(value: unknown, field: string): string {
  if (typeof value === 'object') throw new Error(`${field} must be text or a number.`);
  return String(value);
}

function pairsOf(value: unknown, field: string, variables: Variables): [string, string][] {
  if (value === undefined || value === null || value === '') return [];
  if (!isObject(value)) throw new Error(`${field} must be an object.`);
  return Object.entries(value).flatMap(([name, each]): [string, string][] =>
    each === null ? [] : [[name, variables.expand(textOf(each, `${field}.${name}`))]],
  );
}

function stdioTarget(raw: JsonObject, command: string, variables: Variables, workspace: string | undefined): Target {
  const args = fieldOf(raw, 'args') || [];
  if (!Array.isArray(args)) throw new Error('args must be an array.');
  const envFile = stringAt(raw, 'envFile');
  // Codex and Goose name variables whose values are kept elsewhere.
  const forwarded = [...arrayAt(raw.env_vars), ...arrayAt(raw.env_keys)].flatMap(
    (each) => stringAt(each) ?? stringAt(each, 'name') ?? [],
  );
  const env = Object.fromEntries([
    ...Object.entries(envFile ? parseEnvFile(variables.read(variables.expand(envFile))) : {}),
    ...forwarded.map((name) => [name, variables.environment(name)]),
    ...pairsOf(fieldOf(raw, 'env') ?? raw.envs, 'env', variables),
  ]) as Record<string, string>;
  const cwd = stringAt(raw, 'cwd');
  return {
    type: 'stdio',
    command: variables.expand(command).trim(),
    args: args.map((word, index) => variables.expand(textOf(word, `args[${index}]`))),
    env,
    cwd: cwd ? resolve(workspace ?? '.', expandHome(variables.expand(cwd))) : workspace,
  };
}

function httpTarget(raw: JsonObject, url: string, variables: Variables): Target {
  const bearer = stringAt(raw, 'bearer_token_env_var');
  const fromEnvironment = Object.entries(objectAt(raw, 'env_http_headers') ?? {});
  const headers = [
    ...pairsOf(raw.headers ?? raw.http_headers, 'headers', variables),
    ...fromEnvironment.map(([header, name]) => [header, variables.environment(textOf(name, header))]),
    ...(bearer ? [['Authorization', `Bearer ${variables.environment(bearer)}`]] : []),
  ];
  const address = variables.expand(url).trim();
  const oauth = oauthOf(raw, variables);
  if (!variables.isComplete) return { type: 'http', url: address, headers: {} };
  // One at a time, so that a mistake is named without showing a secret.
  const checked = headers.map(([name, value]) => {
    try {
      return parseHeaders([`${name}: ${value}`]);
    } catch {
      throw new Error(`The header ${name} holds something that HTTP does not allow.`);
    }
  });
  return {
    type: 'http',
    url: parseUrl(address),
    headers: Object.assign({}, ...checked) as Record<string, string>,
    ...((raw.type ?? raw.transport) === 'sse' && { transport: 'sse' }),
    ...(oauth && { oauth }),
  };
}

/** A client that was registered beforehand, as Claude Code, Gemini CLI and Cursor write it. */
function oauthOf(raw: JsonObject, variables: Variables): OAuthSettings | undefined {
  const given = objectAt(raw, 'oauth') ?? objectAt(raw, 'auth') ?? {};
  const [clientId, clientSecret] = [given.clientId ?? given.CLIENT_ID, given.clientSecret ?? given.CLIENT_SECRET].map(
    (value) => (typeof value === 'string' ? variables.expand(value) : undefined),
  );
  const scope = [given.scopes ?? []].flat().join(' ') || undefined;
  const redirectPort = portOf(given.callbackPort);
  return clientId || scope ? { clientId, clientSecret, scope, redirectPort } : undefined;
}
