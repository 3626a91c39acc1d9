const REDACTED = '[redacted]';
const MIN_SECRET_LENGTH = 8;
const MAX_SECRETS = 2000;

const TOKEN_NAME = String.raw`(?:(?:access|refresh|id|auth|api|session|bearer)[_-]?)?token|(?:client[_-]?)?secret|api[_-]?key|password`;
const TOKEN = String.raw`[\w.~+/-]{${MIN_SECRET_LENGTH},4096}={0,2}`;
/** Each has the token as its first group. Quotes may be escaped, as they are in JSON inside a string. */
const LABELLED_TOKENS = new RegExp(String.raw`(?:\bBearer |\b(?:${TOKEN_NAME})(?:\\*"\s*:\s*\\*"|=))(${TOKEN})`, 'gi');
const WELL_KNOWN_TOKENS =
  /\b(eyJ[\w-]{8,4096}\.eyJ[\w-]{8,8192}\.[\w-]*|sk-[\w-]{20,256}|gh[pousr]_\w{30,256}|github_pat_\w{30,256}|xox[abprs]-[\w-]{10,256}|AKIA[A-Z\d]{16})/g;

/** Removes secrets from text, in each form in which a payload may hold them. */
export class Redactor {
  private readonly secrets = new Set<string>();
  private pattern: RegExp | undefined;

  constructor(known: string[]) {
    for (const secret of known) this.add(secret);
  }

  /** Notes the tokens in a text, so that they are also removed where nothing marks them as tokens. */
  learn(text: string): void {
    for (const pattern of [LABELLED_TOKENS, WELL_KNOWN_TOKENS]) {
      for (const [, token = ''] of text.matchAll(pattern)) {
        // A word, or a name in a View's code, is not a token.
        const looksRandom = /\d/.test(token) || (token.length >= 20 && !token.includes('.'));
        if (looksRandom && this.secrets.size < MAX_SECRETS) this.add(token);
      }
    }
  }

  redact(text: string): string {
    if (this.secrets.size === 0) return text;
    this.pattern ??= new RegExp(
      [...new Set([...this.secrets].flatMap(formsOf))]
        .sort((a, b) => b.length - a.length)
        .map((form) => RegExp.escape(form))
        .join('|'),
      'g',
    );
    const cleaned = text.replace(this.pattern, REDACTED);
    if (this.secrets.size < MAX_SECRETS) return cleaned;
    const hide = (whole: string, token: string): string => whole.replace(token, REDACTED);
    return cleaned.replace(LABELLED_TOKENS, hide).replace(WELL_KNOWN_TOKENS, hide);
  }

  private add(secret: string): void {
    if (secret.length < MIN_SECRET_LENGTH || this.secrets.has(secret)) return;
    this.secrets.add(secret);
    this.pattern = undefined;
  }
}

function formsOf(secret: string): string[] {
  const escape = (text: string): string => JSON.stringify(text).slice(1, -1);
  // Base64 spells the same bytes in three ways, by their offset. The characters at the ends depend on the neighbours.
  const base64 = [0, 1, 2].map((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(secret)]);
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= 2 * MIN_SECRET_LENGTH);
  return [
    secret,
    escape(secret),
    escape(escape(secret)),
    encodeURIComponent(secret.toWellFormed()),
    ...base64,
    ...lines,
  ];
}
