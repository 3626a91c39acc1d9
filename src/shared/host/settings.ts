import { z } from 'zod';
import { defaultContext, type Theme } from './context';

/** Each capability that can be switched off, with the methods that a View may then not use. */
export const CAPABILITY_METHODS = {
  serverTools: ['tools/call', 'tools/list'],
  serverResources: ['resources/read', 'resources/list', 'resources/templates/list'],
  message: ['ui/message'],
  updateModelContext: ['ui/update-model-context'],
  openLinks: ['ui/open-link'],
  downloadFile: ['ui/download-file'],
  sampling: ['sampling/createMessage'],
  viewState: ['ui/set-view-state'],
  logging: ['notifications/message'],
} as const;
export type Capability = keyof typeof CAPABILITY_METHODS;
export const CAPABILITIES = Object.keys(CAPABILITY_METHODS) as Capability[];

/** How the host behaves towards Views. */
export const hostSettingsSchema = z.object({
  context: z.record(z.string(), z.unknown()),
  /** The name of the host to emulate. */
  profile: z.string().default('spec'),
  fitPane: z.boolean().default(true),
  /** Whether the browser follows the context: colour scheme, locale, time zone and touch. */
  emulate: z.boolean().default(true),
  disabled: z.array(z.enum(CAPABILITIES)).default([]),
  askBeforeCalls: z.boolean().default(false),
  /** Characters of the arguments streamed each second. 0 sends them whole. */
  inputSpeed: z.number().min(0).default(0),
  resultDelayMs: z.number().min(0).max(3_600_000).default(0),
  contentOnly: z.boolean().default(false),
  opaqueOrigin: z.boolean().default(false),
  /** The SDK refuses with `isError` in a result, and the spec with a JSON-RPC error. */
  refuseWithError: z.boolean().default(false),
});
export type HostSettings = z.infer<typeof hostSettingsSchema>;

export function defaultHostSettings(theme: Theme): HostSettings {
  return hostSettingsSchema.parse({ context: defaultContext(theme) });
}
