// Answers what a View asks of the host itself.
import { type CreateMessageResult, ProtocolError } from '@modelcontextprotocol/client';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { DisplayMode } from '../../shared/host/context';
import type { JsonObject } from '../../shared/json';
import { samplingResult } from '../../shared/questions';
import { messageOf } from '../../shared/text';
import type { Connection } from '../servers/connection';
import { download, isWebUrl } from './downloads';
import type { HostServices } from './ports';

const REFUSED = -32000;
const USER_REJECTED = -1;

/** The tab that a View's document lives in. */
export interface ViewOwner {
  readonly title: string;
  viewState: JsonObject | null;
  context(): JsonObject;
  /** @returns the mode now in force */
  requestMode(mode: DisplayMode): DisplayMode;
  reportHeight(height: unknown): void;
  requestClose(): void;
  changed(): void;
}

export function answerViewRequests(
  bridge: AppBridge,
  owner: ViewOwner,
  connection: Connection,
  { user, settings }: HostServices,
  explain: (message: string) => void,
): void {
  const from = owner.title;
  const attempt = async (action: () => Promise<void>): Promise<{ isError?: boolean }> => {
    try {
      await action();
      return {};
    } catch (error) {
      explain(messageOf(error));
      if (settings().refuseWithError) throw new ProtocolError(REFUSED, messageOf(error));
      return { isError: true };
    }
  };

  // There is no model. The Model panel reads both of these from the log.
  bridge.onmessage = async () => ({});
  bridge.onupdatemodelcontext = async () => ({});

  bridge.onopenlink = ({ url }, { mcpReq }) =>
    attempt(async () => {
      if (!isWebUrl(url)) throw new Error(`Only http and https links are opened, not ${url}`);
      const { href } = new URL(url);
      const answer = await user.ask({ kind: 'link', from, url: href }, mcpReq.signal);
      if (answer === null) throw new Error(`The user declined to open ${href}`);
      await user.openLink(href);
    });

  bridge.ondownloadfile = ({ contents }, { mcpReq }) =>
    attempt(async () => {
      for (const item of contents) await download(item, connection, user, from, mcpReq.signal);
    });

  bridge.oncreatesamplingmessage = async (params, { mcpReq }) => {
    const answer = await user.ask({ kind: 'sampling', from, params }, mcpReq.signal);
    if (answer === null) throw new ProtocolError(USER_REJECTED, 'The user declined the sampling request');
    return samplingResult(answer) as CreateMessageResult;
  };

  bridge.onsetviewstate = async ({ state }) => {
    owner.viewState = state;
    return {};
  };
  bridge.onrequestdisplaymode = async ({ mode }) => ({ mode: owner.requestMode(mode) });
  bridge.onsizechange = ({ height }) => owner.reportHeight(height);
  bridge.onrequestteardown = () => owner.requestClose();
}
