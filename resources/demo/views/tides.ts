import { App } from '@modelcontextprotocol/ext-apps';
import { connectThemed } from './themed-app';

declare const drawBars: typeof import('./bars').drawBars;

const app = new App({ name: 'Tides', version: '1.0.0' });

app.ontoolresult = ({ structuredContent }) =>
  requestAnimationFrame(() => {
    const chart = drawBars((structuredContent as { metres: number[] }).metres);
    const heading = Object.assign(document.createElement('h1'), { textContent: 'Tides today' });
    document.querySelector('main')?.replaceChildren(heading, chart);
  });
void connectThemed(app);
