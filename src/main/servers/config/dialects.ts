// Where each client keeps its servers, and how it writes variables.
import { at, isObject, type JsonObject, objectAt } from '../../../shared/json';

export interface Dialect {
  client: string;
  /** `${V}` and `${V:-d}`; `$V` and `%V%`; `${env:V}`, `${input:id}` and `${workspaceFolder}`; `${file:path}`. */
  variables: ('braced' | 'bare' | 'prefixed' | 'file')[];
  /** What the client itself would refuse in its JSON. */
  refuses?: string[];
}

const STRICT = ['comments', 'trailing commas'];

export const DIALECTS = {
  claudeDesktop: { client: 'Claude Desktop', variables: [], refuses: STRICT },
  claudeCode: { client: 'Claude Code', variables: ['braced'], refuses: STRICT },
  vsCode: { client: 'VS Code', variables: ['prefixed'] },
  cursor: { client: 'Cursor', variables: ['prefixed'] },
  codex: { client: 'Codex', variables: [] },
  gemini: { client: 'Gemini CLI', variables: ['braced', 'bare'], refuses: ['trailing commas'] },
  zed: { client: 'Zed', variables: [] },
  windsurf: { client: 'Windsurf', variables: ['prefixed', 'file'] },
  goose: { client: 'Goose', variables: ['braced'] },
  /** Nothing says whose it is, so each form that cannot be meant literally is expanded. */
  portable: { client: 'mcpServers', variables: ['braced', 'prefixed', 'file'] },
} satisfies Record<string, Dialect>;

/** Several clients share the root `mcpServers`. The file's place tells them apart, or else a key that only one has. */
const SHARED_ROOT: [dialect: Dialect, path: RegExp, keys: string[]][] = [
  [DIALECTS.claudeDesktop, /claude_desktop_config\.json$/, ['globalShortcut']],
  [
    DIALECTS.gemini,
    /(\.gemini|gemini-?cli)\/settings\.json$/i,
    ['httpUrl', 'trust', 'includeTools', 'excludeTools', 'authProviderType'],
  ],
  [DIALECTS.cursor, /\.cursor\/mcp\.json$/, []],
  [DIALECTS.windsurf, /(windsurf|devin)\/mcp_config\.json$/, ['serverUrl']],
  [DIALECTS.claudeCode, /\/\.(mcp|claude)\.json$/, ['projects']],
];
const ENTRY_KEYS = ['command', 'cmd', 'url', 'serverUrl', 'httpUrl', 'uri'];

export interface RawEntry {
  /** Absent for a bare entry. */
  name?: string;
  raw: unknown;
  /** The project that it belongs to, where the file holds several. */
  project?: string;
}

function isEntry(value: unknown): boolean {
  return (
    ENTRY_KEYS.some((key) => typeof at(value, key) === 'string') || typeof at(value, 'command', 'path') === 'string'
  );
}

function named(servers: JsonObject | undefined, project?: string): RawEntry[] {
  return Object.entries(servers ?? {}).map(([name, raw]) => ({ name, raw, project }));
}

export function findEntries(config: unknown, path = ''): { dialect: Dialect; entries: RawEntry[] } {
  const vsCode = objectAt(config, 'servers') ?? objectAt(config, 'mcp', 'servers') ?? objectAt(config, 'mcp.servers');
  const goose = named(objectAt(config, 'extensions')).filter(
    ({ raw }) => isObject(raw) && !['builtin', 'platform', 'frontend'].includes(raw.type as string),
  );
  const own: [Dialect, RawEntry[]][] = [
    [DIALECTS.vsCode, named(vsCode)],
    [DIALECTS.codex, named(objectAt(config, 'mcp_servers'))],
    [DIALECTS.zed, named(objectAt(config, 'context_servers'))],
    [DIALECTS.goose, goose.some(({ raw }) => isEntry(raw)) ? goose : []],
  ];
  const found = own.find(([, entries]) => entries.length > 0);
  if (found) return { dialect: found[0], entries: found[1] };

  const ofProjects = Object.entries(objectAt(config, 'projects') ?? {}).flatMap(([project, settings]) =>
    named(objectAt(settings, 'mcpServers'), project),
  );
  let entries = [...named(objectAt(config, 'mcpServers')), ...ofProjects];
  if (entries.length === 0 && isObject(config))
    entries = isEntry(config) ? [{ raw: config }] : named(config).filter(({ raw }) => isEntry(raw));

  const holders = [config, ...entries.map(({ raw }) => raw)];
  const [dialect] =
    SHARED_ROOT.find(([, place]) => place.test(path.replaceAll('\\', '/'))) ??
    SHARED_ROOT.find(([, , keys]) => keys.some((key) => holders.some((holder) => at(holder, key) !== undefined))) ??
    [];
  return { dialect: dialect ?? DIALECTS.portable, entries };
}
