// The command line. The launcher runs this too, on plain Node, so that help and usage errors need no Electron.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { parseEnv, parseHeaders, parseUrl } from '../../shared/command-line';
import { parseObject } from '../../shared/json';
import type { Target } from '../../shared/servers';
import { messageOf } from '../../shared/text';
import { IDENTITY } from '../identity';

export interface WindowInvocation {
  form: 'window';
  target?: Target;
  call?: string;
  /** JSON text, checked to be an object. */
  args?: string;
  /** The methods to start with a breakpoint on. */
  breaks?: string[];
  recording?: string;
  debuggingPort?: number;
}

/** `exit` means that help or an error has been printed. */
export type Invocation = WindowInvocation | { form: 'exit'; code: number };

interface ServerOptions {
  env?: string[];
  cwd?: string;
  header?: string[];
  args?: string;
}

const WINDOW_EXAMPLES = `
Examples:
  viewfinder
  viewfinder http://localhost:3001/mcp --header 'Authorization: Bearer abc'
  viewfinder --call get-time -- npx -y @modelcontextprotocol/server-basic-vanillajs --stdio`;

export function parseArguments(argv: string[], cwd: string): Invocation {
  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const serverCommand = argv.slice(dashes + 1);
  let invocation: Invocation = { form: 'exit', code: 0 };

  const debuggingPort = new Option('--remote-debugging-port <port>', "open Electron's debugging port").argParser(
    wholeNumber,
  );
  const program = new Command('viewfinder')
    .description('A desktop debugger for MCP Apps. Opens the window, connected to the server given.')
    .version(IDENTITY.version)
    .enablePositionalOptions()
    .showHelpAfterError('Run with --help for usage.')
    .exitOverride();

  withServerOptions(program.usage('[options] [URL | -- COMMAND ARGS...]'))
    .option('--call <tool>', 'run this tool once connected')
    .option('--break <method>', 'start with a breakpoint on this method (repeatable)', collect)
    .addOption(debuggingPort)
    .addHelpText('after', WINDOW_EXAMPLES)
    .action(
      (words: string[], options: ServerOptions & { call?: string; break?: string[]; remoteDebuggingPort?: number }) => {
        const { call, args, remoteDebuggingPort } = options;
        const target = targetOf(words, serverCommand, options, cwd);
        if (call !== undefined && !target) throw new Error('--call needs a server: give a URL, or a command after --');
        if (args !== undefined && call === undefined) throw new Error('--args needs --call');
        invocation = { form: 'window', target, call, args, breaks: options.break, debuggingPort: remoteDebuggingPort };
      },
    );

  program
    .command('open')
    .description('open a recording, without running anything that it names')
    .argument('<file>')
    .addOption(debuggingPort)
    .action((file: string, options: { remoteDebuggingPort?: number }) => {
      const recording = resolve(cwd, file);
      if (!existsSync(recording)) throw new Error(`there is no file ${recording}`);
      const port = options.remoteDebuggingPort ?? program.getOptionValue('remoteDebuggingPort');
      invocation = { form: 'window', recording, debuggingPort: port as number | undefined };
    });

  try {
    program.parse(argv.slice(0, dashes), { from: 'user' });
    return invocation;
  } catch (error) {
    if (error instanceof CommanderError) return { form: 'exit', code: error.exitCode === 0 ? 0 : 2 };
    process.stderr.write(`error: ${messageOf(error)}\n`);
    return { form: 'exit', code: 2 };
  }
}

function withServerOptions(command: Command): Command {
  return command
    .argument('[url...]')
    .option('--env <KEY=value>', "add to the server's environment (repeatable)", collect)
    .option('--cwd <folder>', "the server's working folder")
    .option('--header <Name: value>', 'send an HTTP header (repeatable)', collect)
    .option('--args <json>', "the tool's arguments, as a JSON object");
}

function targetOf(words: string[], serverCommand: string[], options: ServerOptions, cwd: string): Target | undefined {
  const [url] = words;
  const [command, ...args] = serverCommand;
  if (options.args !== undefined) parseObject(options.args, '--args');
  if (words.length > 1) throw new Error(`a server's command goes after --, as in: viewfinder -- ${words.join(' ')}`);
  if (url && command) throw new Error('give either a URL or a command, not both');
  if (options.header && !url) throw new Error('--header needs a URL');
  if ((options.env || options.cwd) && !command) throw new Error('--env and --cwd need a command after --');

  if (url) return { type: 'http', url: parseUrl(url), headers: parseHeaders(options.header ?? []) };
  if (!command) return undefined;
  // The folder is always kept, so that a saved server with relative paths starts from anywhere.
  return { type: 'stdio', command, args, env: parseEnv(options.env ?? []), cwd: resolve(cwd, options.cwd ?? '.') };
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}
