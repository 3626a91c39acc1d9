import { z } from 'zod';
import { hostSettingsSchema } from './host/settings';

export const settingsSchema = z.object({
  /** Absent until the user changes something. */
  host: hostSettingsSchema.optional(),
  presets: z.array(z.object({ name: z.string(), host: hostSettingsSchema })).default([]),
  appearance: z.enum(['system', 'light', 'dark']).default('system'),
});
export type Settings = z.infer<typeof settingsSchema>;
