/** `null`, `undefined`, `NaN` and `""` are missing. */
export type Cell = number | bigint | string | boolean | Date | null | undefined;
export type Label = number | string | boolean;
/** Later releases may add types. */
export type ColumnType = "number" | "category" | "date" | "time" | "text";
export type Task = "regression" | "classification" | "ranking";
export type Column = ArrayLike<Cell>;
/**
 * Any object, whose cells are read by name, or a list of cells in the order of the model's `features`. The two
 * symbols keep out a promise, a `Map` and an array of rows.
 */
export type Row =
  // biome-ignore lint/suspicious/noExplicitAny: an interface or a class fits no other index signature.
  | { [name: string]: any; [Symbol.toStringTag]?: undefined; [Symbol.unscopables]?: undefined }
  | ArrayLike<Cell>;

/** A row-major matrix. */
export interface Dense {
  format: "dense";
  values: ArrayLike<number>;
  shape: [number, number];
  names?: string[];
}

/** A compressed sparse row matrix. An absent entry is 0 (for a model imported from XGBoost, missing). */
export interface Csr {
  format: "csr";
  indptr: ArrayLike<number>;
  indices: ArrayLike<number>;
  values: ArrayLike<number>;
  shape: [number, number];
  names?: string[];
}

/** What `readCsv` returns. Trainers honour its types. */
export interface Frame extends Iterable<Record<string, Cell>> {
  readonly length: number;
  readonly types: { name: string; type: ColumnType }[];
  readonly warnings: Warning[];
  column(name: string): Column;
  /** The cells as they were written. */
  text(name: string): string[];
  /** Where the row began in its file, from 1. */
  line(row: number): number;
  at(row: number): Record<string, Cell>;
  take(rows: ArrayLike<number>): Frame;
}

/** A table of `apache-arrow` or `@uwdata/flechette`. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChildAt(index: number): unknown;
}

/** A column of such a table. */
export interface ArrowVector {
  readonly length: number;
  readonly data: readonly unknown[];
  get(index: number): unknown;
}

/** A column's cells. `object` keeps out a string, which is array-like too. */
export type ColumnValues = (Column & object) | ArrowVector;

export type Table = readonly Row[] | Record<string, Column> | Frame | Dense | Csr | ArrowTable;

/** As `T extends TableLike<T>`, it also admits an interface or a class of columns, which is no `Record`. */
export type TableLike<T> = Table | (object & { readonly [Name in keyof T]: ColumnValues });

/** Where the bytes of a saved file come from. */
export type Source = Uint8Array | ArrayBuffer | Blob | Response | URL;

export interface Warning {
  /** Later releases may add codes. */
  code: string;
  message: string;
  column?: string;
  row?: number;
}

export interface Progress {
  phase: string;
  done: number;
  total: number;
  /** Since the job started. */
  seconds: number;
  metrics?: Record<string, number>;
  topWords?: string[][];
}

/** Plain JSON. On freshly trained models only: `save()` leaves it out. */
export interface Report {
  seed: number;
  threads: number;
  seconds: number;
  /** Seconds in each phase. */
  phases: Record<string, number>;
  /** The most that the engine's heap held at once. */
  peakBytes: number;
  /** The time inside parallel loops, and how many there were. */
  parallel: { seconds: number; barriers: number };
  warnings: Warning[];
  finishedEarly: boolean;
  /** The options as resolved, defaults included. Settings with no option, like the style, are absent. */
  options: Record<string, unknown>;
  history: Array<{ iteration: number } & Record<string, number>>;
  bestIteration?: number;
  /** Under `topics: "auto"`, the counts that were tried. The highest score was taken. */
  candidates?: { topics: number; score: number }[];
}
