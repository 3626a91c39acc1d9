import { isViewMimeType, type ResourceUi, resourceUiOf, VIEW_MIME_TYPE, viewLinkOf } from '../../shared/host/ui-meta';
import { arrayAt, at, stringAt } from '../../shared/json';
import type { Entry } from '../../shared/log/entry';
import { messageOf } from '../../shared/text';
import type { Connection } from '../servers/connection';
import { bytesOf, resultOf, sha256 } from '../servers/resources';

/** A View's HTML, with what its resource declares. */
export interface Template extends ResourceUi {
  uri: string;
  html: Buffer;
  sha256: string;
}

export class TemplateError extends Error {}

/** Reads a tool's View afresh. It need not be listed. */
export async function readTemplate(connection: Connection, tool: unknown, cause: Entry): Promise<Template> {
  const link = viewLinkOf(tool);
  const uri = link?.uri;
  if (!uri) throw new TemplateError(`${link?.field} is ${JSON.stringify(link?.value)}, which is not a ui:// URI.`);

  let contents: unknown[];
  try {
    contents = arrayAt(resultOf(await connection.request('resources/read', { uri }, { cause })), 'contents');
  } catch (error) {
    throw new TemplateError(`${uri} could not be read: ${messageOf(error)}`);
  }
  const item = pickItem(contents, uri);
  const html = bytesOf(item);
  if (!html) throw new TemplateError(`The read of ${uri} holds neither text nor a blob.`);
  const mimeType = stringAt(item, 'mimeType');
  if (!isViewMimeType(mimeType)) {
    throw new TemplateError(`${uri} has the MIME type ${mimeType ?? '(none)'}, and a View needs ${VIEW_MIME_TYPE}.`);
  }
  return {
    uri,
    html,
    sha256: sha256(html),
    ...resourceUiOf(at(item, '_meta'), at(connection.find('resources', uri), '_meta')),
  };
}

/** The spec does not say which of several items is the View. */
function pickItem(contents: unknown[], uri: string): unknown {
  const views = contents.filter((item) => isViewMimeType(stringAt(item, 'mimeType')));
  const candidates = views.length > 0 ? views : contents;
  return candidates.find((item) => at(item, 'uri') === uri) ?? candidates[0];
}
