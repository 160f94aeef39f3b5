// Reads a JSON array of rows, or JSON Lines.

import { show } from "../../core/errors.js";
import { isRecord } from "../../core/options.js";
import type { Pacer } from "../../core/pacing.js";
import type { StoredTable } from "../table/finish.js";
import type { TableOptions } from "../table/options.js";
import { RawTable } from "../table/raw-table.js";
import type { Written } from "../table/rows.js";
import { ObjectTable } from "./object-table.js";
import { rowsIn } from "./shapes.js";
import { invalid, type JsonValue, ValueReader } from "./values.js";

const BATCH = 1024;

function cellOf(value: unknown): Written {
  if (typeof value === "string" || typeof value === "number") return value;
  return value === null ? "" : JSON.stringify(value);
}

/** Takes rows that are all objects, or all arrays. Arrays are read as the rows of a sheet are. */
class JsonTable {
  #table?: ObjectTable | RawTable;

  constructor(
    private readonly options: TableOptions,
    private readonly pacer: Pacer,
  ) {}

  async append(values: JsonValue[]): Promise<void> {
    for (let at = 0; at < values.length; at += BATCH) {
      const batch = values.slice(at, at + BATCH);
      const [rows, lines] = [batch.map(({ value }) => value), batch.map(({ line }) => line)];
      this.#table ??= Array.isArray(rows[0])
        ? new RawTable(this.options, this.pacer, { isGrid: true })
        : new ObjectTable(this.pacer);
      const table = this.#table;
      const odd = rows.findIndex((row) => Array.isArray(row) !== table instanceof RawTable);
      if (odd >= 0) throw invalid(lines[odd], "mixes rows that are objects with rows that are arrays");
      if (table instanceof ObjectTable) await table.append(rows, lines);
      else await table.append({ rows: (rows as unknown[][]).map((row) => row.map(cellOf)), lines });
    }
  }

  end(): Promise<StoredTable> {
    return (this.#table ?? new ObjectTable(this.pacer)).end();
  }
}

/** `isArray` says that the rows are inside one array, and not on a line each. */
export async function readJson(
  pieces: AsyncIterable<string>,
  isArray: boolean,
  options: TableOptions,
  pacer: Pacer,
): Promise<StoredTable> {
  const [reader, rows] = [new ValueReader(isArray), new JsonTable(options, pacer)];
  // The first value waits for a second, since on its own it may be the whole table.
  let [waiting, count]: [JsonValue[], number] = [[], 0];
  for await (const piece of pieces) {
    const values = reader.push(piece);
    count += values.length;
    waiting = waiting.concat(values);
    if (isArray || count > 1) await rows.append(waiting.splice(0));
    await pacer.yieldIfDue();
  }
  reader.end();
  const [only] = waiting;
  const inside = isRecord(only?.value) ? rowsIn(only.value) : undefined;
  await rows.append(inside?.rows.map((value) => ({ value, line: only.line })) ?? waiting);
  const table = await rows.end();
  if (inside?.key !== undefined) {
    const message = `The file is one object. Its rows were taken from ${show(inside.key)}, and its other keys were skipped.`;
    table.warnings.unshift({ code: "OTHER_KEYS", message });
  }
  return table;
}
