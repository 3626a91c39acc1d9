import { stripVTControlCharacters } from 'node:util';

const OUTPUT_CHARACTERS = 6000;
const LOCAL_URL = /https?:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])(:\d+)?(\/[^\s'"<>)]*[^\s'"<>).,;])?/g;

/** What a server prints while we wait for it, and the local URL that it may be announcing there. */
export class StartupOutput {
  private text = '';
  private url: string | undefined;

  add(more: string): { output: string[]; printedUrl: string | undefined } {
    this.text = (this.text + more).slice(-OUTPUT_CHARACTERS);
    const plain = stripVTControlCharacters(this.text);
    const urls = plain.match(LOCAL_URL) ?? [];
    this.url = urls.find((each) => /\/mcp\b/.test(each)) ?? urls.at(-1) ?? this.url;
    return {
      output: plain.trimEnd().split(/\r?\n|\r/),
      printedUrl: this.url?.replace(/0\.0\.0\.0|\[::\]/, 'localhost'),
    };
  }
}
