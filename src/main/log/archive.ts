import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sameJson } from '../../shared/json';
import type { EntryWithText } from '../../shared/log/entry';
import type { ListingQuery, Page } from '../../shared/log/listing';
import type { ViewState } from '../../shared/log/view-state';
import { messageOf } from '../../shared/text';
import { type Batch, RunDatabase } from './database';
import { viewStateAt } from './history';
import { Listing } from './listing';

export type ArchiveNews =
  { type: 'changed' } | { type: 'failing'; reason: string } | { type: 'recovered'; lost: number };

export interface ArchiveOptions {
  folder: string;
  run: string;
}

/** The stored logs: it writes the present run and answers questions about any. It runs on the log's worker thread. */
export class Archive {
  private readonly live: RunDatabase;
  private past: { run: string; database: RunDatabase } | undefined;
  private readonly listings = new Map<string, { query: ListingQuery; listing: Listing }>();
  private scanning: NodeJS.Immediate | undefined;
  /** How many entries could not be written since the last success, while writes fail. */
  private lost: number | undefined;

  constructor(
    private readonly options: ArchiveOptions,
    private readonly tell: (news: ArchiveNews) => void,
  ) {
    mkdirSync(options.folder, { recursive: true, mode: 0o700 });
    this.live = new RunDatabase(join(options.folder, options.run), 'create');
  }

  write(batch: Batch): void {
    try {
      this.live.write(batch);
    } catch (error) {
      if (this.lost === undefined) this.tell({ type: 'failing', reason: messageOf(error) });
      this.lost = (this.lost ?? 0) + batch.entries.length;
      return;
    }
    if (this.lost !== undefined && batch.entries.length > 0) {
      this.tell({ type: 'recovered', lost: this.lost });
      this.lost = undefined;
    }
    for (const { query, listing } of this.listings.values()) {
      if (query.run === null) for (const [seq] of batch.patches) listing.reconsider(seq);
    }
    this.tell({ type: 'changed' });
  }

  /**
   * Rows of the entries that match a query, from a position or at the end.
   * @param pane each pane of the window has one query at a time
   */
  page(pane: string, query: ListingQuery, start: number | 'end', count: number): Page {
    const database = this.database(query.run);
    const listing = this.listing(pane, query);
    const last = Math.max(0, listing.count - count);
    const first = start === 'end' ? last : Math.min(start, last);
    return {
      count: listing.count,
      total: database.lastSeq(),
      searching: !listing.isComplete,
      origin: database.entries('1 ORDER BY seq LIMIT 1')[0]?.time ?? 0,
      start: first,
      rows: listing.rows(first, count),
    };
  }

  /** The position of an entry among those that match, or of the next one that does. */
  position(pane: string, query: ListingQuery, seq: number): number {
    const listing = this.listing(pane, query);
    while (!listing.isComplete && listing.indexOf(seq) === listing.count) listing.scanStep();
    return listing.indexOf(seq);
  }

  entry(run: string | null, seq: number, maxBytes: number): EntryWithText | null {
    const [found] = this.database(run).read('seq = ?', [seq], maxBytes);
    return found ?? null;
  }

  /** The present state of a View of this run. */
  viewState(view: string): ViewState {
    return viewStateAt(this.live, view, this.live.lastSeq());
  }

  close(): void {
    clearImmediate(this.scanning);
    this.past?.database.close();
    this.live.close();
  }

  private database(run: string | null): RunDatabase {
    if (run === null) return this.live;
    if (this.past?.run !== run) {
      const database = new RunDatabase(join(this.options.folder, basename(run)), 'open');
      for (const [pane, { query }] of this.listings) if (query.run !== null) this.listings.delete(pane);
      this.past?.database.close();
      this.past = { run, database };
    }
    return this.past.database;
  }

  /** A pane's listing, one step further on. The rest is scanned in the background. */
  private listing(pane: string, query: ListingQuery): Listing {
    let held = this.listings.get(pane);
    if (!held || !sameJson(held.query, query)) {
      held = { query, listing: new Listing(this.database(query.run), query) };
      this.listings.set(pane, held);
    }
    if (!held.listing.isComplete) held.listing.scanStep();
    this.scanInBackground();
    return held.listing;
  }

  private scanInBackground(): void {
    this.scanning ??= setImmediate(() => {
      this.scanning = undefined;
      const unfinished = [...this.listings.values()].find(({ listing }) => !listing.isComplete);
      if (!unfinished) return;
      unfinished.listing.scanStep();
      this.tell({ type: 'changed' });
      this.scanInBackground();
    });
  }
}
