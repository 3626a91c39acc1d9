import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import type { Need } from '../../../shared/config';
import { arrayAt, at, stringAt } from '../../../shared/json';
import { isSecretName } from '../../../shared/secrets';
import { expandHome } from '../environment';
import type { Dialect } from './dialects';

const VARIABLE = /\$\{\s*([^{}]*?)\s*\}|\$([A-Za-z_]\w*)|%([A-Za-z_]\w*)%/g;

export interface Surroundings {
  dialect: Dialect;
  /** The project's folder, where the config belongs to one. */
  workspace: string | undefined;
  /** VS Code's `inputs`. */
  inputs: unknown[];
  /** What the user has given, by name. It wins over the environment. */
  answers: Record<string, string>;
  /** False while only looking: files are then listed, and not read. */
  mayRead: boolean;
}

/** Expands one entry's variables by its dialect's rules, and notes those that have no value. */
export class Variables {
  readonly needs = new Map<string, Need>();
  readonly reads = new Set<string>();

  constructor(private readonly around: Surroundings) {}

  /** False while a value is missing, or lies in a file that was not read. */
  get isComplete(): boolean {
    return this.needs.size === 0 && (this.around.mayRead || this.reads.size === 0);
  }

  /** What a value turns into is not expanded again. */
  expand(text: string): string {
    const allows = (form: Dialect['variables'][number]): boolean => this.around.dialect.variables.includes(form);
    return text.replace(VARIABLE, (whole, inside?: string, bare?: string, percent?: string) => {
      const plain = bare ?? (process.platform === 'win32' ? percent : undefined);
      if (inside === undefined) return plain && allows('bare') ? this.environment(plain) : whole;
      if (inside.startsWith('file:')) return allows('file') ? this.read(inside.slice('file:'.length)).trim() : whole;
      const editorValue = allows('prefixed') ? this.editorVariable(inside) : undefined;
      if (editorValue !== undefined) return editorValue;
      const [, name, fallback] = /^([A-Za-z_]\w*)(?::-(.*))?$/s.exec(inside) ?? [];
      return name && allows('braced') ? this.environment(name, fallback) : whole;
    });
  }

  environment(name: string, fallback?: string): string {
    const value = stringAt(this.around.answers, name) ?? process.env[name];
    if (fallback !== undefined) return value || fallback;
    return value ?? this.ask({ name, secret: isSecretName(name) });
  }

  read(path: string): string {
    const file = resolve(this.around.workspace ?? '.', expandHome(path));
    this.reads.add(file);
    return this.around.mayRead ? new TextDecoder().decode(readFileSync(file)) : '';
  }

  private editorVariable(name: string): string | undefined {
    const [, prefix, rest = ''] = /^(env|input|config|command):(.*)$/s.exec(name) ?? [];
    if (prefix === 'env') return this.environment(rest);
    if (prefix) return this.input(prefix === 'input' ? rest : name);
    if (name === 'userHome') return homedir();
    if (name === 'pathSeparator' || name === '/') return sep;
    if (!/^(workspace(Folder|Root)(Basename|:.*)?|cwd)$/.test(name)) return undefined;
    const folder =
      this.around.workspace ??
      this.ask({ name: 'workspaceFolder', description: "The project's folder", secret: false });
    return name.endsWith('Basename') ? basename(folder) : folder;
  }

  private input(id: string): string {
    const input = this.around.inputs.find((each) => at(each, 'id') === id);
    const options = arrayAt(input, 'options').flatMap((option) => stringAt(option) ?? stringAt(option, 'value') ?? []);
    return this.ask({
      name: id,
      description: stringAt(input, 'description'),
      suggestion: stringAt(input, 'default'),
      options: options.length > 0 ? options : undefined,
      secret: at(input, 'password') === true || isSecretName(id),
    });
  }

  private ask(need: Need): string {
    const answer = stringAt(this.around.answers, need.name);
    if (answer === undefined) this.needs.set(need.name, need);
    return answer ?? '';
  }
}
