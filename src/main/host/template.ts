import { ReadResourceResultSchema } from '@modelcontextprotocol/core';
import { isViewMimeType, type ResourceUi, resourceUiOf, VIEW_MIME_TYPE, viewLinkOf } from '../../shared/host/ui-meta';
import { arrayAt, at, stringAt } from '../../shared/json';
import type { Entry } from '../../shared/log/entry';
import type { Connection } from '../servers/connection';
import { bytesOf, sha256 } from '../servers/resources';
import { schemaProblems } from '../servers/validation';
import { describeError } from '../wire/frame';

/** A View's HTML, with what its resource declares. */
export interface Template extends ResourceUi {
  uri: string;
  html: Buffer;
  sha256: string;
  /** The reply that it came in. */
  entry: Entry;
  /** Each `_meta` that could have held the declaration. */
  itemMeta: unknown;
  listMeta: unknown;
  resultMeta: unknown;
  /** How the read breaks the MCP schema. */
  problems: string[];
}

/** Why a tool has no View to show. */
export class TemplateError {
  constructor(
    readonly kind: 'link' | 'read' | 'content' | 'mime',
    readonly message: string,
    readonly uri?: string,
    readonly entry?: Entry,
    readonly mimeType?: string,
  ) {}
}

/** Reads a tool's View afresh. It need not be listed. */
export async function readTemplate(
  connection: Connection,
  tool: unknown,
  cause: Entry,
): Promise<Template | TemplateError> {
  const uri = viewLinkOf(tool)?.uri;
  if (!uri) return new TemplateError('link', 'The tool has no ui:// URI in _meta.ui.resourceUri.');

  const { reply, failure } = await connection.request('resources/read', { uri }, { cause });
  if (!reply || reply.entry.kind === 'error') {
    return new TemplateError(
      'read',
      `${uri} could not be read: ${failure ?? describeError(reply?.value)}`,
      uri,
      reply?.entry,
    );
  }
  const { entry } = reply;
  const result = at(reply.value, 'result');
  const item = pickItem(arrayAt(result, 'contents'), uri);
  const html = bytesOf(item);
  if (!html)
    return new TemplateError('content', `The read of ${uri} holds neither text nor a blob in contents.`, uri, entry);
  if (stringAt(item, 'text') === undefined && /[^\w\s+/=-]/.test(stringAt(item, 'blob') ?? '')) {
    return new TemplateError('content', `The blob in the read of ${uri} is not base64.`, uri, entry);
  }
  const mimeType = stringAt(item, 'mimeType');
  if (!isViewMimeType(mimeType)) {
    return new TemplateError(
      'mime',
      `${uri} has the MIME type ${mimeType ?? '(none)'}, and a View needs ${VIEW_MIME_TYPE}.`,
      uri,
      entry,
      mimeType,
    );
  }
  const [itemMeta, listMeta, resultMeta] = [item, connection.find('resources', uri), result].map((owner) =>
    at(owner, '_meta'),
  );
  const problems = schemaProblems(ReadResourceResultSchema, result);
  return {
    uri,
    html,
    sha256: sha256(html),
    entry,
    itemMeta,
    listMeta,
    resultMeta,
    problems,
    ...resourceUiOf(itemMeta, listMeta),
  };
}

/** The spec does not say which of several items is the View. */
function pickItem(contents: unknown[], uri: string): unknown {
  const views = contents.filter((item) => isViewMimeType(stringAt(item, 'mimeType')));
  const candidates = views.length > 0 ? views : contents;
  return candidates.find((item) => at(item, 'uri') === uri) ?? candidates[0];
}
