import type { NativeImage } from 'electron';

/** The frame's corners are rounded, and show the page behind it. */
const CORNER_PIXELS = 12;

/** Whether a picture has more than so many colours, leaving out its corners and the strips that scrollbars take. */
export function hasMoreColours(image: NativeImage, limit: number, margins: { right: number; bottom: number }): boolean {
  const bitmap = image.toBitmap();
  const size = image.getSize();
  const scale = Math.sqrt(bitmap.length / 4 / (size.width * size.height)) || 1;
  const stride = Math.round(size.width * scale);
  const [width, height] = [(size.width - margins.right - 1) * scale, (size.height - margins.bottom - 1) * scale];
  const corner = CORNER_PIXELS * scale;
  const colours = new Set<number>();
  for (let y = Math.ceil(scale); y < height - 1; y++) {
    const inset = y < corner || y >= height - corner ? Math.ceil(corner) : Math.ceil(scale);
    for (let x = inset; x < width - inset; x++) {
      if (colours.add(bitmap.readUInt32LE(4 * (y * stride + x))).size > limit) return true;
    }
  }
  return false;
}
