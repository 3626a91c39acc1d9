import { byHost, type Cell } from '../../shared/comparison';
import { escapeMarkup } from '../../shared/text';

export interface Grid {
  tool: string;
  /** Why it has no cells. */
  reason?: string | undefined;
  cells: (Cell & { png: Buffer | undefined })[];
}

const STYLE = `
:root { color-scheme: light dark; font: 14px/1.45 system-ui, sans-serif; --line: light-dark(#dfe2e7, #3a3d45); }
body { max-width: 1500px; margin: 24px auto; padding: 0 24px; overflow-wrap: anywhere; }
.hosts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr)); gap: 14px; }
article { padding: 12px; border: 1px solid var(--line); border-radius: 10px; }
h3, figure { margin: 0; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 8px; margin: 8px 0; }
.shot { height: 170px; padding: 6px; border: 1px solid var(--line); border-radius: 6px; text-align: center; color: gray; }
img { max-width: 100%; max-height: 100%; }
ul { margin: 0; padding-left: 18px; font-size: 13px; }
small { display: block; opacity: 0.8; white-space: pre-line; }
.works { color: light-dark(#16703a, #6bd497); } .degraded { color: light-dark(#825200, #f0bf62); } .broken { color: light-dark(#b81f29, #ff9494); }`;

/** One page with no script, that loads nothing. */
export function htmlReport(server: string, grids: Grid[], notes: string[] = []): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${escapeMarkup(server)} in each host</title>
<style>${STYLE}</style>
<main>
<h1>${escapeMarkup(server)}</h1>
<p>Made by Viewfinder. Each host is an emulation, built from documentation, reports and guesses.</p>
${notes.map((note) => `<p>${escapeMarkup(note)}</p>`).join('\n')}
${grids.map(sectionOf).join('\n')}
</main>
`;
}

function sectionOf({ tool, reason, cells }: Grid): string {
  const hosts = byHost(cells).map(({ title, cells: own, reasons }) => {
    const figures = own.map(({ theme, backdrop, fate, png }) => {
      const picture = png
        ? `<img alt="The View in ${escapeMarkup(title)}, ${theme}" src="data:image/png;base64,${png.toString('base64')}">`
        : 'No View';
      return `<figure><div class="shot" style="background: ${backdrop}">${picture}</div><figcaption>${theme}: <b class="${fate}">${fate}</b></figcaption></figure>`;
    });
    const items = reasons.map(
      ({ code, message, fix }) => `<li>${escapeMarkup(message)}<small>${code}. ${escapeMarkup(fix)}</small></li>`,
    );
    return `<article><h3>${escapeMarkup(title)}</h3><div class="pair">${figures.join('')}</div><ul>${items.join('')}</ul></article>`;
  });
  return `<h2>${escapeMarkup(tool)}</h2>${reason ? `<p>Not checked. ${escapeMarkup(reason)}</p>` : ''}<div class="hosts">${hosts.join('\n')}</div>`;
}
