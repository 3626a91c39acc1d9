import type { NativeImage, WebContents } from 'electron';
import probeScript from '../../probe/index.ts?script';
import type { PageFacts } from '../../shared/host/probe';
import type { FrameLayout } from '../../shared/host/relay';
import type { Cdp } from './cdp';
import { hasMoreColours } from './pixels';

const WORLD = 'viewfinder-probe';
const BINDING = 'tellViewfinder';
const VISIBLE_EDGES = `(() => {
  const { left, top, right, bottom } = document.getElementById('stage').getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  return [Math.max(0, left), Math.max(0, top), Math.min(clientWidth, right), Math.min(clientHeight, bottom)];
})()`;

/** Looks at a running View without touching its scripts: at its DOM, and at its pixels. */
export class Lens {
  private world: { session: string; id: number } | undefined;

  /** @param session the View's CDP session, while it runs */
  constructor(
    private readonly contents: WebContents,
    private readonly cdp: Cdp,
    private readonly session: () => string | undefined,
    downloadClicked: (url: string) => void,
  ) {
    // More than one context can bear the world's name, so the probe says which one it is in.
    cdp.on<{ name: string; payload: string; executionContextId: number }>('Runtime.bindingCalled', (call, from) => {
      if (call.name !== BINDING) return;
      if (call.payload) downloadClicked(call.payload);
      else this.world = { session: from, id: call.executionContextId };
    });
  }

  async install(session: string): Promise<void> {
    await Promise.all([
      this.cdp.send(session, 'Page.enable'),
      this.cdp.send(session, 'Runtime.addBinding', { name: BINDING, executionContextName: WORLD }),
      this.cdp.send(session, 'Page.addScriptToEvaluateOnNewDocument', { source: probeScript, worldName: WORLD }),
    ]);
  }

  /** Runs an expression beside the probe. */
  async evaluate<T>(expression: string): Promise<T> {
    const { world } = this;
    if (!world || world.session !== this.session()) throw new Error('The View is not running.');
    const params = { expression, contextId: world.id, returnByValue: true, awaitPromise: true, silent: true };
    type Evaluated = { result: { value: T; description?: string }; exceptionDetails?: object };
    const { result, exceptionDetails } = await this.cdp.send<Evaluated>(world.session, 'Runtime.evaluate', params);
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  facts(): Promise<PageFacts> {
    return this.evaluate('probe.facts()');
  }

  /** A picture of as much of the View's frame as the pane shows. */
  async capture(): Promise<NativeImage> {
    const edges = (await this.contents.executeJavaScript(VISIBLE_EDGES)) as number[];
    const [x = 0, y = 0, right = 0, bottom = 0] = edges.map((edge) => Math.round(edge * this.contents.getZoomFactor()));
    return this.contents.capturePage({ x, y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) });
  }

  /** Whether the frame shows anything but a flat background. */
  async isDrawn({ width, height, insets }: FrameLayout): Promise<boolean> {
    if (height < 2 || width < 2) return false;
    const [image, { text, scrollbars }] = await Promise.all([this.capture(), this.facts()]);
    const zoom = this.contents.getZoomFactor();
    // The shading of the insets adds a colour of its own, and another where two meet.
    const flat = Object.values(insets).some(Boolean) ? 3 : 1;
    if (hasMoreColours(image, flat, { right: scrollbars.right * zoom, bottom: scrollbars.bottom * zoom })) return true;
    const isCropped = image.getSize().height < (height - 2) * zoom || image.getSize().width < (width - 2) * zoom;
    // A picture of one colour can fill the whole frame.
    return (isCropped && text !== '') || this.evaluate('probe.showsPicture()');
  }
}
