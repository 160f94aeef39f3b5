// Every stated limit. Each is a row of docs/errors-and-limits.md.

export const MAX_THREADS = 256;

export const MAX_CSV_BYTES = 2_000_000_000;
/** A column's distinct cells go in a `Map`, which holds 2^24 entries. */
export const MAX_CSV_ROWS = 16_000_000;
export const MAX_CSV_COLUMNS = 100_000;
export const MAX_CSV_CELLS = 250_000_000;
/** In characters; so also the limit of one cell. */
export const MAX_CSV_ROW_LENGTH = 10_000_000;

/** Columns of a loaded or imported model. */
export const MAX_MODEL_COLUMNS = 2 ** 22;
export const MAX_MODEL_OUTPUTS = 10_000;
/** Of a model or LIBSVM file of another tool; engines hold little more in a string. */
export const MAX_IMPORT_BYTES = 500_000_000;
/** Of UBJSON. XGBoost uses 8 levels. */
export const MAX_IMPORT_DEPTH = 64;
