import { App } from '@modelcontextprotocol/ext-apps';
import type { Daylight } from '../sun';
import { connectThemed } from './themed-app';

const app = new App({ name: 'Daylight', version: '1.0.0' }, { availableDisplayModes: ['inline', 'fullscreen', 'pip'] });
const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
let shown: Daylight | undefined;
let day = 120;

function formatDay(dayOfYear: number, options: Intl.DateTimeFormatOptions): string {
  return new Date(2001, 0, dayOfYear + 1).toLocaleDateString(app.getHostContext()?.locale, options);
}

function drawReading(): void {
  if (!shown) return;
  const minutes = Math.round((shown.hours[day] ?? 0) * 60);
  const date = formatDay(day, { month: 'long', day: 'numeric' });
  element('reading').textContent = `${date}: ${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  element('cursor').setAttribute('d', `M${day} 0V24`);
  const months = Array.from({ length: 12 }, (_, month) => formatDay(month * 30.5 + 15, { month: 'narrow' }));
  element('months').replaceChildren(
    ...months.map((textContent) => Object.assign(document.createElement('span'), { textContent })),
  );
}

function draw(result: { structuredContent?: unknown; content?: { type: string; text?: string }[] }): void {
  shown = result.structuredContent as Daylight | undefined;
  if (!shown) {
    element('reading').textContent = result.content?.[0]?.text ?? 'No figures came.';
    return;
  }
  const { city, cities, hours } = shown;
  const edge = (side: number): string[] => hours.map((length, index) => `${index} ${12 + (side * length) / 2}`);
  element('title').textContent = `Daylight in ${city}`;
  element('day').setAttribute('d', `M${[...edge(-1), ...edge(1).reverse()].join('L')}Z`);

  const buttons = element('cities');
  if (buttons.childElementCount === 0) {
    buttons.append(
      ...cities.map((name) =>
        Object.assign(document.createElement('button'), { textContent: name, onclick: () => pick(name) }),
      ),
    );
  }
  for (const button of buttons.children) button.ariaPressed = String(button.textContent === city);
  drawReading();
}

async function pick(city: string): Promise<void> {
  try {
    draw(await app.callServerTool({ name: 'get-daylight', arguments: { city } }));
    if (app.getHostCapabilities()?.updateModelContext) {
      await app.updateModelContext({
        content: [{ type: 'text', text: `The user is looking at daylight in ${city}.` }],
      });
    }
  } catch (error) {
    element('reading').textContent = (error as Error).message;
  }
}

element('chart').addEventListener('pointermove', ({ clientX }) => {
  const { left, width } = element('chart').getBoundingClientRect();
  day = Math.max(0, Math.min(364, Math.round(((clientX - left) / width) * 364)));
  drawReading();
});
app.ontoolresult = draw;
void connectThemed(app, drawReading);
