export function isWebUrl(url: string): boolean {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? '');
}

/** The port that a number or its text names, if it names one. */
export function portOf(given: unknown): number | undefined {
  const port = Number(given);
  return Number.isInteger(port) && port > 0 && port < 65536 ? port : undefined;
}
