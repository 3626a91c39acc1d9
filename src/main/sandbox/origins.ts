// The two https origins of a sandbox. No socket serves them: their requests are answered through CDP.
import { VIEW_DOMAIN } from '../../shared/host/csp-fix';
import type { ViewDocument } from '../host/ports';
import { sha256 } from '../servers/resources';
import { type Cdp, PAGE_SESSION } from './cdp';
import relayPage from './relay.html?raw';

/** On another site than any View, so that a View gets a process of its own. */
export const RELAY_URL = 'https://relay.viewfinder.invalid/';
const RELAY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-src https: http:";

const RENDER_DATA_QUERY = '?waitForRenderData=true';

interface PausedRequest {
  requestId: string;
  request: { url: string };
}

export class Origins {
  readonly viewUrl: string;
  /** An empty page on the View's origin. It gives us the View's process to set up before the View's first line. */
  readonly blankUrl: string;

  /** @param documentRequested gives the document to serve, each time the frame asks for it */
  constructor(
    private readonly cdp: Cdp,
    key: string,
    private readonly documentRequested: () => ViewDocument | undefined,
  ) {
    this.viewUrl = `https://${sha256(key).slice(0, 16)}.${VIEW_DOMAIN}/`;
    this.blankUrl = `${this.viewUrl}.blank`;
    cdp.on<PausedRequest>('Fetch.requestPaused', (paused, session) => {
      const { status, headers, body } = this.respond(paused);
      void cdp.attempt(session, 'Fetch.fulfillRequest', {
        requestId: paused.requestId,
        responseCode: status,
        responseHeaders: Object.entries({
          'Content-Type': 'text/html; charset=utf-8',
          'Cache-Control': 'no-store',
          ...headers,
        })
          .filter(([, value]) => value)
          .map(([name, value]) => ({ name, value })),
        body: Buffer.from(body).toString('base64'),
      });
      // While a frame's requests are intercepted, its real ones fail at random (electron/electron#50678). So the View's
      // frame is served only from the start of a navigation until its document has been handed over.
      if (session !== PAGE_SESSION) void cdp.attempt(session, 'Fetch.disable');
    });
  }

  async serveIn(session: string): Promise<void> {
    const patterns = [RELAY_URL, this.viewUrl].map((url) => ({ urlPattern: `${url}*`, resourceType: 'Document' }));
    await this.cdp.attempt(session, 'Fetch.enable', { patterns });
  }

  urlOf({ awaitsRenderData }: ViewDocument): string {
    return this.viewUrl + (awaitsRenderData ? RENDER_DATA_QUERY : '');
  }

  isViewDocument(url: string): boolean {
    return [this.viewUrl, this.viewUrl + RENDER_DATA_QUERY].includes(url.replace(/#.*/s, ''));
  }

  private respond({ request }: PausedRequest): {
    status: number;
    headers?: object;
    body: Buffer | string;
  } {
    if (request.url === RELAY_URL)
      return { status: 200, headers: { 'Content-Security-Policy': RELAY_POLICY }, body: relayPage };

    const document = this.isViewDocument(request.url) ? this.documentRequested() : undefined;
    if (!document) {
      // A page of this origin with no policy would be a way round the View's own.
      const headers = { 'Content-Security-Policy': "default-src 'none'; style-src 'unsafe-inline'" };
      const body = '<!doctype html><meta name="color-scheme" content="light dark">';
      return { status: request.url === this.blankUrl ? 200 : 404, headers, body };
    }
    const headers = {
      'Content-Security-Policy': document.header,
      'Content-Security-Policy-Report-Only': document.reportOnlyHeader,
    };
    return { status: 200, headers, body: document.html };
  }
}
