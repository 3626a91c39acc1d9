import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { expandHome } from '../environment';
const NEVER_WATCHED = /(^|\/)(node_modules|\.git|\.venv|__pycache__)(\/|$)/;

/**
 * Reports each file that is written, made or removed under some globs. A glob with no wildcard is a file, or a whole
 * folder. One that starts with `!` leaves files out.
 * @returns a function that stops it
 */
export async function watchFiles(
  folder: string,
  globs: string[],
  listener: { changed(path: string): void; failed(error: unknown): void },
): Promise<() => Promise<void>> {
  const { watch } = await import('chokidar');
  const slashed = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'));
  const parse = (glob: string): { base: string; depth?: number; fits(path: string): boolean } => {
    const typed = slashed(expandHome(glob));
    // The name of a file that exists may hold brackets.
    const scan = existsSync(resolve(folder, typed)) ? { base: typed, glob: '' } : picomatch.scan(typed);
    const base = resolve(folder, scan.base);
    const matches = scan.glob ? picomatch(scan.glob) : picomatch('**');
    const fits = (path: string): boolean => {
      const inside = slashed(relative(base, path));
      return inside === '' || (!inside.startsWith('../') && matches(inside));
    };
    return { base, fits, depth: !scan.glob || scan.glob.includes('**') ? undefined : scan.glob.split('/').length - 1 };
  };
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => parse(glob.slice(1)));

  const watchers = globs
    .filter((glob) => !glob.startsWith('!'))
    .map(parse)
    .map(({ base, depth, fits }) => {
      // Editors and builds replace files and whole folders, so the watch is on the nearest folder above that exists.
      let root = base === resolve(folder) ? base : dirname(base);
      while (!existsSync(root)) root = dirname(root);
      const ignored = (path: string): boolean => {
        const inside = slashed(relative(base, path));
        const isOnTheWay = /^(\.\.(\/|$))*$/.test(inside);
        return (
          !isOnTheWay &&
          (inside.startsWith('../') || NEVER_WATCHED.test(inside) || inside.split('/').length > (depth ?? Infinity) + 1)
        );
      };
      return watch(root, { ignoreInitial: true, ignored })
        .on('error', listener.failed)
        .on(
          'all',
          (event, path) =>
            !event.endsWith('Dir') && fits(path) && !excluded.some((each) => each.fits(path)) && listener.changed(path),
        );
    });
  await Promise.all(watchers.map((watcher) => new Promise<void>((ready) => watcher.once('ready', ready))));
  return async () => void (await Promise.all(watchers.map((watcher) => watcher.close())));
}
