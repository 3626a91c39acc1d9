import { z } from 'zod';
import type { JsonObject } from './json';

const pairs = z.record(z.string(), z.string());

export const targetSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('stdio'),
    command: z.string().min(1),
    args: z.array(z.string()),
    env: pairs,
    cwd: z.string().optional(),
  }),
  z.object({ type: z.literal('http'), url: z.string(), headers: pairs }),
  z.object({ type: z.literal('demo') }),
]);
export type Target = z.infer<typeof targetSchema>;
export type StdioTarget = Extract<Target, { type: 'stdio' }>;
export type HttpTarget = Extract<Target, { type: 'http' }>;

export const savedServerSchema = z.object({
  /** A readable name that never changes. The log refers to the server by it. */
  id: z.string(),
  /** Random. Names the partition and origin of the server's Views. */
  key: z.string(),
  name: z.string(),
  target: targetSchema,
});
export type SavedServer = z.infer<typeof savedServerSchema>;

export interface Failure {
  title: string;
  /** The evidence: stderr, a response body, the folders searched. */
  detail?: string;
  hint?: string;
}

export interface Handshake {
  era: 'legacy' | 'modern';
  protocolVersion: string;
  name?: string;
  version?: string;
  instructions?: string;
  capabilities: JsonObject;
}

export type ConnectionStatus =
  | { state: 'disconnected' }
  | { state: 'connecting'; since: number; output: string[]; printedUrl?: string }
  | { state: 'connected'; handshake: Handshake }
  | { state: 'failed'; failure: Failure };

/** How a stdio server was really started. Secret values are masked. */
export interface Launch {
  executable: string;
  cwd: string;
  env: Record<string, string>;
}

export interface ServerInfo extends SavedServer {
  status: ConnectionStatus;
  launch?: Launch;
}

export const LIST_NAMES = ['tools', 'resources', 'templates'] as const;
export type ListName = (typeof LIST_NAMES)[number];

/** One entry of a server's list, exactly as it came. */
export interface Listed {
  /** Its name, URI or URI template. */
  key: string;
  raw: unknown;
  /** How it breaks the MCP schema. */
  problems: string[];
}

export type Catalog = Record<ListName, { items: Listed[]; error?: string }>;

export type CallStatus = 'running' | 'done' | 'failed' | 'cancelled';

export interface CallInfo {
  id: number;
  server: string;
  tool: string;
  status: CallStatus;
  started: number;
  duration?: number;
  progress?: { progress: number; total?: number; message?: string };
  /** Why there is no result. */
  failure?: string;
  /** How the result breaks the MCP schema or the tool's output schema. */
  problems: string[];
  replySeq?: number;
  replySize?: number;
}

export interface ResourceContent {
  uri?: string;
  mimeType?: string;
  /** Decoded, where the content is text of some kind. */
  text?: string;
  /** As it came, where the content is not text. */
  blob?: string;
  encoding: 'text' | 'blob' | 'none';
  size: number;
  sha256: string;
  meta: unknown;
}

export interface ResourceRead {
  contents: ResourceContent[];
  problems: string[];
}

const RUNNERS = /^(npx|node|bunx?|deno|pnpm|yarn|npm|tsx|uvx?|python[\d.]*|pipx|docker|dotnet|go|cargo|java|sh|bash)$/;
const FILLER = /^(run|exec|dlx|dist|build|out|src|lib|bin|index|main|server|cli|\.+|)$/;

/** A short name for a server, from its package, script or host. */
export function suggestName(target: Target): string {
  if (target.type === 'demo') return 'demo';
  if (target.type === 'http') return URL.parse(target.url)?.host ?? target.url;
  const namesIn = (word: string): string[] =>
    word.split(/[\\/]/).map((part) => part.replace(/(?<=.)@.*$|\.(exe|cmd|bat|[cm]?[jt]s|py|sh|jar)$/i, ''));
  const program = namesIn(target.command).at(-1) ?? target.command;
  if (!RUNNERS.test(program)) return program;
  const words = target.args.filter((word) => !/^-|\s/.test(word)).map(namesIn);
  const telling = words.map((names) => names.findLast((name) => !FILLER.test(name))).find(Boolean);
  return telling ?? words.at(-1)?.at(-1) ?? program;
}
