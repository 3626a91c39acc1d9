import { type BrowserWindow, type Rectangle, WebContentsView } from 'electron';
import type { Size } from '../../shared/host/context';
import { sameJson } from '../../shared/json';
import { Surface, surfacePreferences } from './surface';

/** The sandbox that the user sees: a native view laid over its pane in the window. */
export class PaneSurface extends Surface {
  pane: Size = { width: 820, height: 600 };
  private readonly nativeView: WebContentsView;

  constructor(
    private readonly window: BrowserWindow,
    partition: string,
    key: string,
  ) {
    const view = new WebContentsView({ webPreferences: surfacePreferences(partition) });
    super(view.webContents, key);
    this.nativeView = view;
    view.setVisible(false);
    view.setBackgroundColor('#00000000');
    window.contentView.addChildView(view);
    // Zoom is kept by origin, and is lost when the relay page first loads.
    this.contents.on('did-navigate', () => this.contents.setZoomFactor(window.webContents.getZoomFactor()));
  }

  get isShown(): boolean {
    return this.nativeView.getVisible();
  }

  /** @param area in the window's CSS pixels. The View is zoomed with the window, so they are its own too. */
  place(area: Rectangle): void {
    const zoom = this.window.webContents.getZoomFactor();
    const [x, y] = [Math.ceil(area.x * zoom), Math.ceil(area.y * zoom)];
    const width = Math.max(0, Math.floor((area.x + area.width) * zoom) - x);
    const height = Math.max(0, Math.floor((area.y + area.height) * zoom) - y);
    this.nativeView.setBounds({ x, y, width, height });
    if (this.contents.getZoomFactor() !== zoom) this.contents.setZoomFactor(zoom);

    const pane = { width: Math.floor(width / zoom), height: Math.floor(height / zoom) };
    if (sameJson(pane, this.pane)) return;
    this.pane = pane;
    this.emit('pane');
  }

  setShown(shown: boolean): void {
    if (!shown && this.contents.isFocused()) this.window.webContents.focus();
    this.nativeView.setVisible(shown);
  }

  override dispose(): void {
    super.dispose();
    if (!this.window.isDestroyed()) this.window.contentView.removeChildView(this.nativeView);
    if (!this.contents.isDestroyed()) this.contents.close();
  }
}
