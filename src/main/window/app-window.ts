import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { ICON, OUT } from '../paths';

export function createAppWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Viewfinder',
    icon: ICON,
    width: 1280,
    height: 800,
    minWidth: 900,
    minHeight: 560,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181c' : '#ffffff',
    webPreferences: {
      preload: join(OUT, 'preload/window.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.session.setSpellCheckerEnabled(false);
  webContents.session.setPermissionCheckHandler(() => false);
  webContents.session.setPermissionRequestHandler((_contents, _permission, respond) => respond(false));
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => event.url !== webContents.getURL() && event.preventDefault());
  // All state lives in this process, so a window that crashed only has to load again.
  webContents.on('render-process-gone', (_event, { reason }) => reason !== 'clean-exit' && webContents.reload());

  const developmentUrl = process.env.ELECTRON_RENDERER_URL;
  void (developmentUrl ? window.loadURL(developmentUrl) : window.loadFile(join(OUT, 'renderer/index.html')));
  return window;
}
