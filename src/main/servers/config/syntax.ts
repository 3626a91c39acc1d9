// From the text of a config, or of a fragment of one, to its data.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { parse as parseYaml, YAMLParseError } from 'yaml';

export interface Parsed {
  value: unknown;
  /** What JSON itself does not allow, and was let through. */
  liberties: string[];
}

const JSON_START = /^\s*(\{|\/\/|\/\*|["“][^"”\n]*["”]\s*:|\[\s*\{)/;
const TOML_LINE = /^\s*(\[[\w"'][^\]\n]*\]\s*(#.*)?$|[\w."-]+\s*=)/m;

function cleaned(original: string): string {
  // A Markdown fence is blanked, and not cut out, so that lines keep their numbers.
  const text = original
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^\s*?```.*$/gm, (fence) => fence.replace(/./g, ' '));
  if (!text.trim()) throw new Error('It is empty.');
  if (text.includes('\0')) throw new Error('It is not UTF-8 text. Save it as UTF-8.');
  return text;
}

/** JSON as people save it: with comments, trailing commas or a byte-order mark. */
export function parseJsonFile(text: string): unknown {
  return parseJson(cleaned(text), Number).value;
}

export function parseConfig(original: string): Parsed {
  const text = cleaned(original);
  // Numbers stay as they are written: they end up in arguments and variables.
  if (JSON_START.test(text)) return parseJson(text, String);
  try {
    // With YAML's failsafe schema a value such as 1.10 or "no" stays the text that it is.
    const isToml = TOML_LINE.test(text) && !/^extensions:/m.test(text);
    return {
      liberties: [],
      value: isToml
        ? parseToml(text, { integersAsBigInt: true })
        : parseYaml(text, { schema: 'failsafe', merge: true, logLevel: 'error' }),
    };
  } catch (error) {
    const reason = (error as Error).message.split('\n')[0]?.replace(/ at line \d+.*/, '') ?? '';
    if (error instanceof TomlError) throw mistake(error.line, error.column, reason);
    if (error instanceof YAMLParseError && error.linePos)
      throw mistake(error.linePos[0].line, error.linePos[0].col, reason);
    throw new Error(`${reason}.`, { cause: error });
  }
}

function mistake(line: number, column: number, reason: string): Error {
  return new Error(`Line ${line}, column ${column}: ${reason}.`);
}

function parseJson(text: string, readNumber: (digits: string) => unknown): Parsed {
  // A fragment from a README is a property or two, without the braces around them.
  const isFragment = /^["“]/.test(text.replace(/^(\s|\/\/.*|\/\*[^]*?\*\/)*/, ''));
  const whole = isFragment ? `{${text}\n}` : text;
  const faultAt = (offset: number, reason: string): Error => {
    const lines = text.slice(0, offset - Number(isFragment)).split('\n');
    return mistake(lines.length, (lines.at(-1)?.length ?? 0) + 1, reason);
  };
  const errorsWith = (options: object): ParseError[] => {
    const errors: ParseError[] = [];
    parseTree(whole, errors, options);
    return errors;
  };

  const [error] = errorsWith({ allowTrailingComma: true });
  if (error) {
    const words = printParseErrorCode(error.error)
      .replace(/(?<=.)(?=[A-Z][a-z])/g, ' ')
      .toLowerCase();
    throw faultAt(
      error.offset,
      /[“”]/.test(whole.charAt(error.offset)) ? 'a curly quote stands where " belongs' : words,
    );
  }
  const valueOf = (node: Node | undefined): unknown => {
    if (node?.type === 'array') return node.children?.map(valueOf);
    if (node?.type === 'number') return readNumber(whole.slice(node.offset, node.offset + node.length));
    if (node?.type !== 'object') return node?.value;
    const pairs = new Map<string, unknown>();
    for (const { children: [key, value] = [], offset } of node.children ?? []) {
      const [name, child] = [String(key?.value), valueOf(value)];
      if (pairs.has(name) && typeof child === 'object' && /"(command|url|value)"/.test(JSON.stringify(child))) {
        throw faultAt(offset, `"${name}" is there twice, and one would hide the other`);
      }
      pairs.set(name, child);
    }
    return Object.fromEntries(pairs);
  };
  const liberties = [
    errorsWith({ allowTrailingComma: true, disallowComments: true }).length > 0 && 'comments',
    !isFragment && errorsWith({}).length > 0 && 'trailing commas',
  ];
  return {
    value: valueOf(parseTree(whole, [], { allowTrailingComma: true })),
    liberties: liberties.filter((each) => each !== false),
  };
}
