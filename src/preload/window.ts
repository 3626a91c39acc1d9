import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { WindowBridge } from '../shared/ipc';

const bridge: WindowBridge = {
  invoke: (name, input) => ipcRenderer.invoke('command', name, input),
  listen: (listener) => void ipcRenderer.on('news', (_event, text: string) => listener(text)),
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('viewfinder', bridge);
