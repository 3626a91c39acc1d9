import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { failedStage, finding, type Finding } from '../../shared/findings';
import { defaultHostSettings } from '../../shared/host/settings';
import { entrypointsOf, isVisibleTo, viewLinkOf } from '../../shared/host/ui-meta';
import { arrayAt, at, type JsonObject, objectAt, parseObject, stringAt } from '../../shared/json';
import { sampleArguments } from '../../shared/sample-arguments';
import type { Listed } from '../../shared/servers';
import { clip } from '../../shared/text';
import type { Doctor } from '../doctor/doctor';
import { safeFileName } from '../host/downloads';
import type { Connection } from '../servers/connection';
import { ToolCall } from '../servers/tool-call';
import { audit } from '../unseen/audit';
import { isDestructive, type Rendered, renderUnseen } from '../unseen/render';
import type { Wire } from '../wire/wire';
import type { CheckInvocation } from './arguments';
import { reported, type ViewReport } from './report';

/** The wait for a picture or the text of a View that may have stopped responding. */
const GLANCE_MS = 3000;

export interface CheckRun {
  options: CheckInvocation;
  wire: Wire;
  doctor: Doctor;
  connection: Connection;
}

export async function checkView(run: CheckRun, { key, raw: tool }: Listed): Promise<ViewReport> {
  const { options, wire, connection } = run;
  const link = viewLinkOf(tool);
  const subject = { tool: key, uri: typeof link?.value === 'string' ? link.value : null };
  const skipped = reasonToSkip(tool, options.tools.includes(key));
  if (skipped)
    return { ...subject, status: 'not-checked', reason: skipped, ok: false, failedStage: null, text: '', findings: [] };

  const started = performance.now();
  const { args, guessed, isUnsure } = argumentsFor(tool, options.args);
  const call = new ToolCall(connection, stringAt(tool, 'name') ?? key, tool, args);
  const scene = { ...run, call, settings: defaultHostSettings('light'), allowed: options.tools };
  const screenshots: string[] = [];
  const save = async (suffix: string, png: Buffer): Promise<void> => {
    if (!options.screenshots) return;
    const name = safeFileName(`${key.replace(/[\\/?#%]/g, '_')}${suffix}`);
    let path = join(options.screenshots, `${name}.png`);
    // Two tools can have names that differ only in what a file's name cannot hold.
    if (name !== `${key}${suffix}` && existsSync(path)) path = path.replace(/\.png$/, `-${call.info.id}.png`);
    await writeFile(path, png);
    screenshots.push(path);
  };

  const seen = await renderUnseen(scene, async (rendered) => {
    const { examination, lens, isAlive } = rendered;
    const glance = <T>(look: () => Promise<T>): Promise<T | undefined> =>
      isAlive
        ? wire.clock.within(
            GLANCE_MS,
            look().catch(() => undefined),
          )
        : Promise.resolve(undefined);
    const text = (await glance(() => lens.facts()))?.text ?? '';
    const image = options.screenshots ? await glance(() => lens.capture()) : undefined;
    if (image) await save('', image.toPNG());
    const doubt = doubtAbout(call, isUnsure, rendered);
    return {
      text,
      doubt,
      stages: structuredClone(examination.stages),
      findings: examination.findings,
      deliveredAt: examination.deliveredAt,
    };
  });
  call.cancel();

  // What went wrong after a result that we provoked, or a call that we withheld, says nothing about the App.
  const isSound = ({ severity, code, entries }: Finding): boolean =>
    (code === 'result/malformed' || code === 'result/output-schema' || !/^(result|paint)\//.test(code)) &&
    (severity !== 'error' || (entries[0] ?? 0) < (seen.deliveredAt ?? Infinity));
  const findings = seen.doubt ? seen.findings.filter(isSound) : seen.findings;
  if (guessed.length > 0) {
    const message = `The schema has no default or example for ${guessed.join(', ')}, so the tool was called with ${clip(JSON.stringify(args), 300)}.`;
    findings.push(
      finding('check/guessed-arguments', message, 'Pass --tool and --args, or add examples to the schema.'),
    );
  }
  const status = findings.some(({ severity }) => severity === 'error')
    ? 'failed'
    : seen.doubt
      ? 'not-checked'
      : 'passed';

  if (options.audit && status === 'passed') {
    const { findings: more, shots } = await audit(scene, options.timeoutMs);
    findings.push(...more);
    for (const { width, theme, png } of shots) await save(`-${width}-${theme}`, Buffer.from(png, 'base64'));
  }
  return {
    ...subject,
    status,
    reason: status === 'not-checked' ? seen.doubt : undefined,
    ok: status === 'passed',
    failedStage: (status === 'failed' && failedStage(seen.stages)) || null,
    text: seen.text,
    findings: findings.map(reported),
    arguments: args,
    stages: seen.stages.map((stage) => ({ ...stage, ms: stage.ms && Math.round(stage.ms) })),
    ms: Math.round(performance.now() - started),
    screenshots: options.screenshots ? screenshots : undefined,
  };
}

function reasonToSkip(tool: unknown, isNamed: boolean): string | undefined {
  if (!viewLinkOf(tool)) return 'It has no View.';
  return isDestructive(tool) && !isNamed
    ? 'It is marked destructiveHint: true. Name it with --tool to call it.'
    : undefined;
}

function argumentsFor(
  tool: unknown,
  given: string | undefined,
): { args: JsonObject; guessed: string[]; isUnsure: boolean } {
  if (given !== undefined) return { args: parseObject(given, '--args'), guessed: [], isUnsure: false };
  const { args, guessed } = sampleArguments(at(tool, 'inputSchema'));
  // A tool may need an argument that its schema calls optional.
  const hasOmitted = Object.keys(objectAt(tool, 'inputSchema', 'properties') ?? {}).some(
    (name) => !Object.hasOwn(args, name),
  );
  return { args, guessed, isUnsure: guessed.length > 0 || hasOmitted };
}

/** Why a verdict on this View would not be fair, if it would not. */
function doubtAbout(
  { reply, info, tool }: ToolCall,
  isUnsure: boolean,
  { examination, withheld }: Rendered,
): string | undefined {
  if (isUnsure && reply?.entry.status === 'failed' && info.problems.length === 0) {
    const said = info.failure ?? stringAt(arrayAt(reply.value, 'result', 'content')[0], 'text') ?? 'an error result';
    return `The tool rejected guessed arguments (${clip(said, 300)}). Pass --tool and --args.`;
  }
  if (!examination.findings.some(({ severity }) => severity === 'error')) return undefined;
  if (withheld.length > 0)
    return `Its View needs ${withheld[0]}, which is marked destructiveHint: true. Name both with --tool.`;
  const isHelper = isVisibleTo(tool, 'app') && !isVisibleTo(tool, 'model') && entrypointsOf(tool).length === 0;
  return isHelper
    ? 'Only Views may call it, so no host opens its View with this result, and the View does not expect it.'
    : undefined;
}
