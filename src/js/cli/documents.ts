// Finds the column of a table that holds a topic model's documents.

import { CoppiceError, show } from "../core/errors.js";
import { isRecord } from "../core/options.js";
import type { Frame } from "../core/types.js";
import type { Doc, TopicModel } from "../model/topics/types.js";
import { refuseUnknown } from "../schema/infer/selection.js";
import type { Schema } from "../schema/schema.js";
import { refuseUsage } from "./failure.js";
import { namesOf } from "./model-columns.js";

export class DocumentColumn {
  #name?: string;

  /** `given` is the flag's value. The command `topics` keeps the column's name in the model's `metadata`. */
  constructor(
    private readonly given?: string,
    { metadata }: Partial<TopicModel> = {},
  ) {
    this.#name =
      given ?? (isRecord(metadata) && typeof metadata.column === "string" ? metadata.column : undefined);
  }

  /** A table is read by this, so that nothing ambiguous in its other columns can stop it. */
  get schema(): Schema {
    return {
      task: "regression",
      columns: this.#name === undefined ? [] : [{ name: this.#name, type: "text" }],
    };
  }

  nameIn(frame: Frame): string {
    const [{ types }, names] = [frame, namesOf(frame)];
    if (this.#name === undefined) {
      const texts = types.flatMap(({ name, type }) => (type === "text" || types.length === 1 ? name : []));
      const choices = (texts.length > 0 ? texts : names).slice(0, 12).map(show).join(", ");
      if (texts.length !== 1)
        refuseUsage(`Name the column of the documents with --column, such as one of ${choices}.`);
      this.#name = texts[0];
    }
    if (names.includes(this.#name)) return this.#name;
    if (this.given !== undefined) refuseUnknown("column", this.given, names);
    const message = `The table has no column ${show(this.#name)}, which the model was trained on. Name another with --column.`;
    throw new CoppiceError("INVALID_DATA", message);
  }

  read(frame: Frame): Doc[] {
    return Array.from(frame.column(this.nameIn(frame)), (cell) => (typeof cell === "string" ? cell : null));
  }
}
