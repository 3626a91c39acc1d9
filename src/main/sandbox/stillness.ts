import { setTimeout as sleep } from 'node:timers/promises';
import type { NativeImage } from 'electron';

const STEP_MS = 120;
const MOST_MS = 1200;

/** A picture from after an opening animation. One that does not end is taken as it is. */
export async function stillPicture(camera: { capture(): Promise<NativeImage> }): Promise<NativeImage> {
  const deadline = performance.now() + MOST_MS;
  let image = await camera.capture();
  while (performance.now() < deadline) {
    await sleep(STEP_MS);
    const before = image;
    image = await camera.capture();
    if (image.toBitmap().equals(before.toBitmap())) break;
  }
  return image;
}
