import type { Target } from './servers';

export const MASK = '[masked]';

const SECRET_NAME =
  /token|secret|passw(or)?d|passphrase|credential|cookie|authorization|(^|[_-]|api|private)key|(^|[_-])(auth|pat|pass)($|[_-])/i;

const URL_PASSWORD = /(\w:\/\/[^\s/:@]*:)([^\s/@]+)@/g;
const FLAG = /^(--[\w-]+)(?:=(.*))?$/s;

/** Whether a header, variable or query parameter of this name is likely to hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

export function maskSecrets(pairs: Iterable<[string, string]>): Record<string, string> {
  return Object.fromEntries([...pairs].map(([name, value]) => [name, isSecretName(name) ? MASK : value]));
}

export function maskUrl(address: string): string {
  return address
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(/([?&])([^=&#]+)=[^&#]*/g, (pair, lead: string, name: string) =>
      isSecretName(name) ? `${lead}${name}=${MASK}` : pair,
    );
}

/** A target with nothing left in it that looks like a secret. */
export function maskTarget(target: Target): Target {
  const maskPairs = (pairs: Record<string, string>): Record<string, string> =>
    maskSecrets(Object.entries(pairs).map(([name, value]) => [name, maskUrl(value)]));
  if (target.type === 'demo') return target;
  if (target.type === 'stdio') {
    const args = target.args.map((word, index) => {
      const [, name = '', value] = FLAG.exec(word) ?? [];
      if (value !== undefined && isSecretName(name)) return `${name}=${MASK}`;
      const [, previous = '', itsValue] = FLAG.exec(target.args[index - 1] ?? '') ?? [];
      return !name && itsValue === undefined && isSecretName(previous) ? MASK : maskUrl(word);
    });
    return { ...target, args, env: maskPairs(target.env) };
  }
  const { url, headers, proxy, oauth } = target;
  return {
    ...target,
    url: maskUrl(url),
    headers: maskPairs(headers),
    proxy: proxy && maskUrl(proxy),
    oauth: oauth && { ...oauth, clientSecret: oauth.clientSecret && MASK, privateKey: oauth.privateKey && MASK },
  };
}

export function isMasked(target: Target): boolean {
  return JSON.stringify(target).includes(MASK);
}

/** The values of secret-named variables, headers, query parameters and flags. */
export function secretsOf(inherited: Record<string, string | undefined>, targets: Target[]): string[] {
  const pairsOf = (target: Target): [string, string | undefined][] => {
    if (target.type === 'demo') return [];
    if (target.type === 'http')
      return [
        ...Object.entries(target.headers),
        ...(URL.parse(target.url)?.searchParams ?? []),
        ['secret', target.oauth?.clientSecret],
      ];
    const flags = target.args.flatMap((word, index): [string, string | undefined][] => {
      const [, name, value] = FLAG.exec(word) ?? [];
      return name ? [[name, value ?? target.args[index + 1]]] : [];
    });
    return [...Object.entries(target.env), ...flags];
  };
  return [...Object.entries(inherited), ...targets.flatMap(pairsOf)].flatMap(([name, value]) =>
    value && isSecretName(name) ? [value, value.replace(/^(Bearer|Basic|Token) +/i, '')] : [],
  );
}
