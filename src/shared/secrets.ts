import type { Target } from './servers';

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

/** The values of secret-named variables, headers, query parameters and flags. */
export function secretsOf(inherited: Record<string, string | undefined>, targets: Target[]): string[] {
  const pairsOf = (target: Target): [string, string | undefined][] => {
    if (target.type === 'demo') return [];
    if (target.type === 'http')
      return [...Object.entries(target.headers), ...(URL.parse(target.url)?.searchParams ?? [])];
    const flags = target.args.flatMap((word, index): [string, string | undefined][] => {
      const [, name, value] = /^(--[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
      return name ? [[name, value ?? target.args[index + 1]]] : [];
    });
    return [...Object.entries(target.env), ...flags];
  };
  return [...Object.entries(inherited), ...targets.flatMap(pairsOf)].flatMap(([name, value]) =>
    value && isSecretName(name) ? [value, value.replace(/^(Bearer|Basic|Token) +/i, '')] : [],
  );
}
