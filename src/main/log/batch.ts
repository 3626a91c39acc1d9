import type { Entry, EntryPatch } from '../../shared/log/entry';

/** About how much goes into one block of payloads. A larger payload has a block to itself. */
export const BLOCK_BYTES = 256 * 1024;

/** What is written in one transaction. */
export interface Batch {
  entries: Entry[];
  /** The entries' payloads in order, with a line feed between them. Null when they have none. */
  payloads: string | null;
  patches: [seq: number, patch: EntryPatch][];
}
