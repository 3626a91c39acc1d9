export const MASK = '[masked]';

const SECRET_NAME =
  /token|secret|passw(or)?d|passphrase|credential|cookie|authorization|(^|[_-]|api|private)key|(^|[_-])(auth|pat|pass)($|[_-])/i;

/** Whether a header, variable or query parameter of this name is likely to hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

export function maskSecrets(pairs: Iterable<[string, string]>): Record<string, string> {
  return Object.fromEntries([...pairs].map(([name, value]) => [name, isSecretName(name) ? MASK : value]));
}

export function maskUrl(address: string): string {
  return address.replace(/([?&])([^=&#]+)=[^&#]*/g, (pair, lead: string, name: string) =>
    isSecretName(name) ? `${lead}${name}=${MASK}` : pair,
  );
}
