// The chart library that the Tides View loads from another origin.
export function drawBars(values: number[]): HTMLElement {
  const chart = document.createElement('div');
  chart.style.cssText = 'display: flex; align-items: end; gap: 3px; height: 128px';
  for (const value of values) {
    const bar = chart.appendChild(document.createElement('div'));
    bar.style.cssText = 'flex: 1; border-radius: 4px 4px 0 0; background: linear-gradient(#4cc3e8, #2f6feb)';
    bar.style.height = `${(100 * value) / Math.max(...values)}%`;
    bar.title = String(value);
  }
  return chart;
}

Object.assign(globalThis, { drawBars });
