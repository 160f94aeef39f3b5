// Stores rows that are objects. Each key is a column, and the keys of a nested object are named `outer.inner`.

import type { Pacer } from "../../core/pacing.js";
import type { Cell } from "../../core/types.js";
import { RowLines } from "../../frame/stored/lines.js";
import { RawColumn } from "../../frame/stored/raw-column.js";
import { HeapBudget } from "../../frame/stored/text-pool.js";
import { tidy } from "../../frame/tidy.js";
import { appendCells, withoutBlankRows } from "../table/columns.js";
import type { StoredTable } from "../table/finish.js";
import { checkCellLength, checkShape } from "../table/limits.js";
import { createNamer } from "../table/names.js";
import { listText, listWarning } from "../table/nested.js";

/** A key, at any depth. It gets a column once it has held something other than an object or null. */
interface Key {
  name: string;
  children: Map<string, Key>;
  column?: number;
  holdsLists?: boolean;
}

export class ObjectTable {
  #length = 0;
  #keyCount = 0;
  #nameLengths = 0;
  readonly #root: Key = { name: "", children: new Map() };
  readonly #columns: RawColumn[] = [];
  readonly #lines = new RowLines();
  readonly #budget = new HeapBudget();
  readonly #usableName = createNamer();
  /** The values so far of the keys that are inside a list, in the row that is being read. */
  readonly #lists = new Map<Key, unknown[]>();

  constructor(private readonly pacer: Pacer) {}

  async append(objects: object[], lines: number[]): Promise<void> {
    const [start, known] = [this.#length, this.#columns.length];
    const rows = objects.map((object, at) => {
      this.#lines.add(start + at, lines[at]);
      return this.#flatten(object);
    });
    this.#length += rows.length;
    checkShape(this.#length, this.#keyCount);
    for (const [index, column] of this.#columns.entries()) {
      if (index >= known) await appendCells(column, 0, start, () => null, this.pacer);
      column.append(rows, index, start);
      if (this.pacer.isDue) await this.pacer.pause();
    }
  }

  async end(): Promise<StoredTable> {
    const table: StoredTable = {
      columns: [],
      length: this.#length,
      warnings: [],
      lineOf: this.#lines.lineOf,
    };
    const header: string[] = [];
    const visit = async (key: Key): Promise<void> => {
      // A key that only ever held null is an empty column.
      if (key.column === undefined && key.children.size === 0 && key !== this.#root)
        await appendCells(this.#columns[this.#columnOf(key)], 0, this.#length, () => null, this.pacer);
      if (key.column !== undefined) {
        const column = this.#columns[key.column];
        table.columns.push(column);
        header.push(key.name);
        if (key.holdsLists) table.warnings.push(listWarning(column.name));
      }
      for (const child of key.children.values()) await visit(child);
    };
    await visit(this.#root);
    return withoutBlankRows({ ...table, header }, this.pacer);
  }

  #flatten(object: object): Cell[] {
    const row: Cell[] = [];
    this.#place(object, this.#root, row, false);
    if (this.#lists.size === 0) return row;
    for (const [key, values] of this.#lists) {
      key.holdsLists = true;
      row[this.#columnOf(key)] = listText(values);
    }
    this.#lists.clear();
    return row;
  }

  #place(value: unknown, key: Key, row: Cell[], isInList: boolean): void {
    if (value === null) return;
    if (Array.isArray(value)) for (const item of value) this.#place(item, key, row, true);
    else if (typeof value === "object") {
      for (const name of Object.keys(value)) {
        const child = key.children.get(name) ?? this.#addKey(key, name);
        this.#place((value as Record<string, unknown>)[name], child, row, isInList);
      }
    } else if (!isInList) row[this.#columnOf(key)] = value as Cell;
    else if (!this.#lists.get(key)?.push(value)) this.#lists.set(key, [value]);
  }

  #addKey(parent: Key, name: string): Key {
    const key = { name: (parent === this.#root ? "" : `${parent.name}.`) + tidy(name), children: new Map() };
    checkShape(this.#length, ++this.#keyCount);
    // The names together are bounded as a CSV file's header is, since each repeats those of its parents.
    this.#nameLengths += key.name.length;
    checkCellLength(this.#nameLengths);
    parent.children.set(name, key);
    return key;
  }

  #columnOf(key: Key): number {
    key.column ??=
      this.#columns.push(new RawColumn(this.#usableName(key.name, this.#columns.length), this.#budget)) - 1;
    return key.column;
  }
}
