import { nativeTheme } from 'electron';
import type { Emulation } from '../host/ports';
import type { Cdp } from './cdp';

/** Makes the browser agree with the host context. A locale or zone that it does not know leaves its own in place. */
export async function applyEmulation(
  cdp: Cdp,
  session: string,
  userAgent: string,
  emulation?: Emulation,
): Promise<void> {
  // Left alone, a frame would take its colour scheme from the page around it.
  const system = nativeTheme.shouldUseDarkColors ? 'dark' : 'light';
  const { theme = system, locale = '', timeZone = '', touch = false } = emulation ?? {};
  const acceptLanguage = /^[\w-]+$/.test(locale) ? locale : undefined;
  await Promise.all([
    cdp.attempt(session, 'Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: theme }] }),
    cdp.attempt(session, 'Emulation.setLocaleOverride', acceptLanguage ? { locale } : {}),
    cdp.attempt(session, 'Emulation.setTimezoneOverride', { timezoneId: timeZone }),
    cdp.attempt(session, 'Emulation.setUserAgentOverride', { userAgent, acceptLanguage }),
    cdp.attempt(session, 'Emulation.setTouchEmulationEnabled', { enabled: touch, maxTouchPoints: 5 }),
  ]);
}
