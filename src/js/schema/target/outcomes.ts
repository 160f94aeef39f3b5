import { CoppiceError, show } from "../../core/errors.js";
import type { Cell } from "../../core/types.js";
import { Growing } from "../../frame/growing.js";
import { rowNumber, type Span } from "../../frame/span.js";
import { readLevel } from "../read/cells.js";
import { type Roles, roleName } from "../roles.js";
import type { Labelled } from "./labelled.js";
import { type Expected, type Target, TargetReader } from "./target.js";

/** The target, weight and query of each row that counts. */
export interface Outcomes extends Target {
  weights?: Float64Array;
  /** Each row's query. Queries are numbered in order of first appearance. */
  groups?: Uint32Array;
}

export class OutcomeReader {
  rows = 0;
  readonly #roles: Roles;
  readonly #expected: Expected;
  readonly #weights = new Growing(Float64Array);
  readonly #groups = new Growing(Uint32Array);
  readonly #queries = new Map<string, number>();
  #target?: TargetReader;
  #unlabelled = 0;
  #firstUnlabelled?: number;

  constructor(roles: Roles, expected: Expected) {
    this.#roles = roles;
    this.#expected = expected;
  }

  add({ span, targetType, targets, weights, groups, unlabelled }: Labelled): void {
    this.rows += span.count;
    this.#unlabelled += unlabelled.length;
    this.#firstUnlabelled ??= unlabelled[0];
    const task = this.#expected.task ?? (targetType === "category" ? "classification" : undefined);
    this.#target ??= new TargetReader(roleName(this.#roles, "target"), { ...this.#expected, task });
    this.#target.add(targets, span);
    if (weights) this.#weights.extend(span.count).set(weights);
    if (groups) this.#addGroups(groups, span);
  }

  #addGroups(cells: ArrayLike<Cell>, span: Span): void {
    const column = roleName(this.#roles, "group");
    const ids = this.#groups.extend(span.count);
    for (let i = 0; i < span.count; i++) {
      if (i > 0 && cells[i] === cells[i - 1]) {
        ids[i] = ids[i - 1];
        continue;
      }
      const row = rowNumber(span, i);
      const key = readLevel(cells[i], column, row);
      if (key === "") {
        throw new CoppiceError(
          "INVALID_DATA",
          `Row ${row} has no ${this.#expected.task === "ranking" ? "query" : "group"} in column ${show(column)}.`,
          {
            column,
            row,
          },
        );
      }
      if (!this.#queries.has(key)) this.#queries.set(key, this.#queries.size);
      ids[i] = this.#queries.get(key) as number;
    }
  }

  finish(): Outcomes {
    const { weight, group } = this.#roles;
    const column = roleName(this.#roles, "target");
    if (!this.#target || this.rows === 0) {
      const message = `No row has a value for the target ${show(column)}${weight === undefined ? "" : " and a weight above 0"}.`;
      throw new CoppiceError("INVALID_DATA", message, { column });
    }
    const target = this.#target.finish();
    const row = this.#firstUnlabelled;
    if (row !== undefined) {
      const rows =
        this.#unlabelled === 1 ? `Row ${row} is` : `${this.#unlabelled} rows, from row ${row} on, are`;
      const message = `${rows} left out for want of a value in the target ${show(column)}.`;
      target.warnings.unshift({ code: "MISSING_TARGET", message, column, row });
    }
    const weights = this.#weights.take();
    return {
      ...target,
      weights: weights.some((value) => value !== 1) ? weights : undefined,
      groups: group === undefined ? undefined : this.#groups.take(),
    };
  }
}
