import type { McpUiHostCapabilities } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Policy } from '../../shared/host/csp';
import { CAPABILITIES, type Capability, CAPABILITY_METHODS } from '../../shared/host/settings';
import { at, type JsonObject } from '../../shared/json';

export const MAX_VIEW_STATE_BYTES = 2 ** 20;

const BLOCKS = { text: {}, image: {}, audio: {}, resource: {}, resourceLink: {} };

/** Exactly what this host will do for a View of this server. */
export function hostCapabilities(server: JsonObject, policy: Policy, disabled: Capability[]): McpUiHostCapabilities {
  const forwarded = (name: string): { listChanged: boolean } | undefined =>
    server[name] === undefined ? undefined : { listChanged: at(server, name, 'listChanged') === true };
  const offered: Record<Capability, object | undefined> = {
    serverTools: forwarded('tools'),
    serverResources: forwarded('resources'),
    message: BLOCKS,
    updateModelContext: { ...BLOCKS, structuredContent: {} },
    openLinks: {},
    downloadFile: {},
    sampling: { tools: {} },
    viewState: { maxBytes: MAX_VIEW_STATE_BYTES },
    logging: {},
  };
  return {
    ...Object.fromEntries(
      CAPABILITIES.filter((name) => offered[name] && !disabled.includes(name)).map((name) => [name, offered[name]]),
    ),
    sandbox: { csp: policy.domains, permissions: Object.fromEntries(policy.permissions.map((name) => [name, {}])) },
  };
}

/** The capability that a View needs for a method. */
export function capabilityFor(method: string): Capability | undefined {
  return CAPABILITIES.find((name) => (CAPABILITY_METHODS[name] as readonly string[]).includes(method));
}
