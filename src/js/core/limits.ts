// Every stated limit. Each is a row of docs/errors-and-limits.md.

export const MAX_THREADS = 256;
export const MAX_METADATA_DEPTH = 100;

// Of the file of a table, in any format.
export const MAX_FILE_BYTES = 2_000_000_000;
export const MAX_FILE_ROWS = 16_000_000;
export const MAX_FILE_COLUMNS = 100_000;
export const MAX_FILE_CELLS = 250_000_000;
/** In characters. It also bounds one cell. */
export const MAX_FILE_ROW_LENGTH = 10_000_000;
/** How deeply JSON, a workbook's XML or a Parquet schema may nest. */
export const MAX_FILE_DEPTH = 100;
/** Of a workbook or a Parquet file. A shared string, or one in a dictionary, counts for each cell that has it. */
export const MAX_UNPACKED_BYTES = 2_000_000_000;
/** Of a workbook's styles, or its list of sheets. */
export const MAX_WORKBOOK_INDEX_BYTES = 100_000_000;

/** Columns of a loaded or imported model. */
export const MAX_MODEL_COLUMNS = 2 ** 22;
export const MAX_MODEL_OUTPUTS = 10_000;
/** The size of another tool's model, or of a LIBSVM, LDA-C or UCI file. A JavaScript string cannot hold much more. */
export const MAX_IMPORT_BYTES = 500_000_000;
/** How deeply a UBJSON file may nest. XGBoost uses 8 levels. */
export const MAX_IMPORT_DEPTH = 64;

export const MAX_ROWS = 100_000_000;
export const MAX_COLUMNS = 2 ** 21;
/** A date is six features, and a text column one for each word. */
export const MAX_FEATURES = 2 ** 22;
export const MAX_CLASSES = 1000;
export const MAX_RELEVANCE = 1000;
export const MAX_BINS = 65_535;
export const MAX_CATEGORIES = 65_535;
export const MAX_LEAVES = 2 ** 17;
/** It also bounds the trees of a forest. */
export const MAX_ROUNDS = 1_000_000;
export const MAX_FOLDS = 10_000;
export const MAX_TOPICS = 32_768;
export const MAX_TOPIC_ITERATIONS = 1_000_000;
export const MAX_CORPUS_DOCUMENTS = 20_000_000;
export const MAX_CORPUS_TOKENS = 200_000_000;
/** Counted before any filter drops words. */
export const MAX_DISTINCT_WORDS = 5_000_000;
/** Documents times topics, in one array of 8-byte numbers. */
export const MAX_MIXTURE_CELLS = 250_000_000;
