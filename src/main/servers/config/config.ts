import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import type { ConfigEntry, ConfigPreview, ConfigSource } from '../../../shared/config';
import { arrayAt, at, objectAt } from '../../../shared/json';
import { MAX_CONFIG_BYTES } from '../../../shared/limits';
import type { Target } from '../../../shared/servers';
import { clip, formatBytes, messageOf } from '../../../shared/text';
import { type Dialect, DIALECTS, findEntries, type RawEntry } from './dialects';
import { isDisabled, summaryOf, targetOfEntry } from './entry';
import { userConfigPaths } from './locations';
import { parseConfig } from './syntax';
import { Variables } from './variables';

const BARE_NAME = 'server';

/** Another client's config. Nothing here starts a command. */
export class Config {
  private readonly dialect: Dialect;
  private readonly entries = new Map<string, RawEntry>();
  private readonly inputs: unknown[];
  private readonly liberties: string[];
  private readonly workspace: string | undefined;

  /** Throws when the text cannot be read, or holds no server. */
  constructor(source: ConfigSource) {
    const path = 'path' in source ? source.path : undefined;
    if (('path' in source ? statSync(source.path).size : source.text.length) > MAX_CONFIG_BYTES) {
      throw new Error(`It is larger than ${formatBytes(MAX_CONFIG_BYTES)}, which is the limit for a config.`);
    }
    const { value, liberties } = parseConfig('path' in source ? readFileSync(source.path, 'utf8') : source.text);
    const { dialect, entries } = findEntries(value, path);
    if (entries.length === 0) {
      throw new Error(
        'It holds no MCP server. They are looked for under mcpServers, servers, mcp_servers, context_servers and extensions.',
      );
    }
    for (const entry of entries) {
      const name = entry.name ?? BARE_NAME;
      this.entries.set(this.entries.has(name) ? `${name} (${entry.project})` : name, entry);
    }
    [this.dialect, this.liberties] = [dialect, liberties];
    this.inputs = [...arrayAt(value, 'inputs'), ...arrayAt(value, 'mcp', 'inputs')];
    this.workspace = path && workspaceOf(path);
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  /** Each entry is judged by itself, and no file that one names is read. */
  preview(): ConfigPreview {
    const { client, refuses = [] } = this.dialect;
    const notes = this.liberties
      .filter((each) => refuses.includes(each))
      .map((each) => `It has ${each}, which ${client} itself may refuse.`);
    if (
      this.dialect === DIALECTS.portable &&
      [...this.entries.values()].some(({ raw }) => /\$[A-Z_]{2}/.test(JSON.stringify(raw)))
    ) {
      notes.push(
        'A bare $NAME is kept as text, as every client but Gemini CLI keeps it. Write ${NAME} to have it expanded.',
      );
    }
    return { client, notes, entries: this.names.map((name) => this.describe(name, {})) };
  }

  describe(name: string, answers: Record<string, string>): ConfigEntry {
    const { raw, variables, build } = this.prepare(name, answers, false);
    let problem: string | undefined;
    try {
      build();
    } catch (error) {
      problem = messageOf(error);
    }
    return {
      name,
      problem,
      summary: clip(summaryOf(raw), 300),
      disabled: isDisabled(raw),
      needs: [...variables.needs.values()],
      reads: [...variables.reads],
    };
  }

  /** @returns the server, and its name where the config gives one */
  resolve(name: string, answers: Record<string, string>): { name?: string; target: Target } {
    const { variables, build } = this.prepare(name, answers, true);
    const target = build();
    if (!variables.isComplete) throw new Error(`It needs a value for ${[...variables.needs.keys()].join(', ')}.`);
    if (target.type === 'stdio' && !target.command) throw new Error('Its command is empty.');
    return { name: this.entries.get(name)?.name && name, target };
  }

  private prepare(
    name: string,
    given: Record<string, string>,
    mayRead: boolean,
  ): { raw: unknown; variables: Variables; build(): Target } {
    const entry = this.entries.get(name);
    if (!entry) throw new Error(`It has no server "${name}". Its servers: ${this.names.join(', ')}.`);
    const { raw, project } = entry;
    const workspace = project ?? this.workspace;
    const isGoose = this.dialect === DIALECTS.goose;
    // Goose expands variables in what it sends over HTTP, from the entry's own `envs` too, and nowhere else.
    const dialect = isGoose && at(raw, 'uri') === undefined ? { ...this.dialect, variables: [] } : this.dialect;
    const answers = { ...(isGoose && objectAt(raw, 'envs')), ...given } as Record<string, string>;
    const variables = new Variables({ dialect, workspace, inputs: this.inputs, answers, mayRead });
    return { raw, variables, build: () => targetOfEntry(raw, variables, workspace) };
  }
}

/** A project keeps its config in its own folder, or in a hidden one just below. A user's own config has no project. */
function workspaceOf(path: string): string | undefined {
  if (userConfigPaths().some((known) => known.path === path)) return undefined;
  const folder = dirname(path);
  const project = /^\.(vscode|cursor|gemini|codex|zed)$/.test(basename(folder)) ? dirname(folder) : folder;
  return project === homedir() && project !== folder ? undefined : project;
}
