// Each of these is stated in docs/limits.md.

/** The largest message taken from a server or a View. */
export const MAX_FRAME_BYTES = 64 * 2 ** 20;

/** The most of one payload that the window draws. */
export const PREVIEW_BYTES = 2 ** 20;

/** The most pages followed for one list. */
export const MAX_LIST_PAGES = 1000;

/** The largest config of another client that is read. */
export const MAX_CONFIG_BYTES = 16 * 2 ** 20;

/** The longest that a server's JSON Schema may take to apply to one value. */
export const SCHEMA_CHECK_MS = 1000;
