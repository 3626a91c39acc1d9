/** Reports the height of the page's content whenever it changes, as the host of a widget measures it for itself. */
export function watchHeight(report: (height: number) => void): void {
  let last: number | undefined;
  let scheduled = 0;
  const measure = (): void => {
    scheduled = 0;
    const height = Math.ceil(contentHeight());
    // A page that is all positioned has no height of its own, and keeps the frame that it was given.
    if (height > 0 && height !== last) report((last = height));
  };
  const schedule = (): void => void (scheduled ||= requestAnimationFrame(measure));
  new ResizeObserver(schedule).observe(document.body);
  new MutationObserver(schedule).observe(document.body, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
}

/** The body's own box will not do: with no doctype, or a height of 100%, it fills the frame. */
function contentHeight(): number {
  const range = new Range();
  range.selectNodeContents(document.body);
  const { height, bottom } = range.getBoundingClientRect();
  if (height === 0) return 0;
  // Content that is as tall as its frame follows the frame, and a margin on top of that would never end.
  if (Math.abs(height - innerHeight) < 1) return innerHeight;
  const { marginBottom, paddingBottom } = getComputedStyle(document.body);
  return bottom + scrollY + parseFloat(marginBottom) + parseFloat(paddingBottom);
}
