import { CoppiceError, show } from "../../core/errors.js";
import type { Yielder } from "../../core/pacing.js";
import type { Cell, ColumnType, Warning } from "../../core/types.js";
import { Dictionary } from "../../frame/dictionary.js";
import { isNumberArray } from "../../frame/matrix.js";
import { rowNumber, type Span } from "../../frame/span.js";
import type { TextOptions } from "../../text/build/options.js";
import { VocabularyBuilder } from "../../text/build/vocabulary.js";
import { asNumber, asTime, createCoder, readLevel } from "../read/cells.js";
import { dateValues, numberValues, type Part } from "../read/numeric.js";
import type { SchemaColumn } from "../schema.js";
import { LevelTally, lookalikeWarning, sortLevels } from "./levels.js";
import { isBlank, isNamedLikeId, type LocatedCell, refuseBadValue, Sample, typesRemedy } from "./sample.js";

export interface SurveyOptions {
  maxCategories: number;
  text?: TextOptions;
  /**
   * Whether to keep categories for the second reading, at two bytes a cell. It suits a table that is in
   * memory.
   */
  remember?: boolean;
}

/** What is known of a column before it is read. */
export interface ColumnHints {
  /** Stated by the caller or the table, so not to be inferred. */
  type?: ColumnType;
  /** The caller asked for this column, so it is never left out. */
  wanted: boolean;
  /** The column as the model that is being continued has it. */
  warmStart?: SchemaColumn;
  /** Its values are codes of the levels in `warmStart`, so none of them is a new level. */
  coded?: boolean;
}

/** A column after the first reading. */
export interface Surveyed {
  column: SchemaColumn;
  /** The ids of the engine's quantile sketches: one for a number, and one for each part of a date. */
  series: number[];
  /** Why it is best left out. */
  useless?: "empty" | "id";
  warnings: Warning[];
}

const SAMPLE_CELLS = 10_000;
/** A smaller sample is enough if every cell in it is already a number. */
const SAMPLE_NUMBERS = 1000;
/** A column with fewer rows is never taken for an id, since its values have had no chance to repeat. */
const LEAST_ID_ROWS = 20;
const ID_SHARE = 0.9;
const MOST_ID_NUMBERS = 2 ** 17;

function countMissing(values: Part["values"], first: number, step: number): number {
  let missing = 0;
  for (let at = first; at < values.length; at += step) if (Number.isNaN(values[at])) missing++;
  return missing;
}

/**
 * The first reading of one column: its type, levels and words. The type comes from a fixed number of
 * values, however they are cut into batches.
 */
export class ColumnSurvey {
  readonly name: string;
  /** All cells so far, while the column is likely to be a category. */
  dictionary?: Dictionary;
  readonly #hints: ColumnHints;
  readonly #options: SurveyOptions;
  readonly #series: number[];
  readonly #tally = new LevelTally();
  readonly #sample: Sample;
  #type?: ColumnType;
  #mixed?: LocatedCell;
  #rows = 0;
  #missing = 0;
  #words?: VocabularyBuilder;
  #unreadTexts: string[] = [];
  /** The values so far, while they may still be ids. */
  #idNumbers?: Set<number>;

  /** `series` are four sketch ids, enough for a date, that no other column has. */
  constructor(name: string, series: number[], hints: ColumnHints, options: SurveyOptions) {
    this.name = name;
    this.#series = series;
    this.#hints = hints;
    this.#options = options;
    this.#type = hints.type;
    this.#sample = new Sample(name);
    if (options.remember) this.dictionary = new Dictionary();
    if (!hints.wanted && isNamedLikeId(name)) this.#idNumbers = new Set();
  }

  /** Reads the next cells. Numbers and dates are returned, for the engine to find their bins. */
  read(cells: ArrayLike<Cell>, span: Span): Part | undefined {
    this.#rows += span.count;
    if (isNumberArray(cells) && this.#sample.numbers === this.#sample.size) {
      if (!this.#type && cells.some((value) => !Number.isNaN(value))) this.#type = "number";
    }
    let next = 0;
    for (; !this.#type && next < span.count; next++) this.#addToSample(cells[next], rowNumber(span, next));
    const likelyCategory = this.#type
      ? this.#type === "category"
      : (this.#sample.firstKind ?? "label") === "label";
    const ids = likelyCategory ? this.dictionary?.add(cells) : undefined;
    if (!ids) this.dictionary = undefined;
    if (this.#type === "category" || this.#type === "text") {
      const add = (at: number, count: number): void =>
        this.#addLevel(readLevel(cells[at], this.name, rowNumber(span, at)), cells[at], count);
      if (ids) this.dictionary?.eachDistinct(ids, next, add);
      else for (; next < span.count; next++) add(next, 1);
      return undefined;
    }
    const part = this.#type ? this.#convert(this.#type, cells, span) : this.#guess(cells, span);
    if (!part) return undefined;
    const { values } = part;
    const width = part.features.length;
    if (values.includes(Number.NaN)) this.#missing += countMissing(values, next * width, width);
    if (this.#idNumbers) this.#trackIds(values, width);
    return part;
  }

  #addToSample(cell: Cell, row: number): void {
    const sample = this.#sample;
    if (!sample.add(cell, row)) this.#missing++;
    const { size } = sample;
    if (size === (sample.numbers === size ? SAMPLE_NUMBERS : SAMPLE_CELLS)) this.#decide();
  }

  #decide(): ColumnType {
    const { type, mixed } = this.#sample.decide();
    this.#type = type;
    this.#mixed = mixed;
    if (type === "category" || type === "text") {
      this.#sample.replay((cell, count) => this.#addLevel(readLevel(cell, this.name), cell, count));
    }
    return type;
  }

  #addLevel(key: string, cell: Cell, count: number): void {
    if (this.#type === "category" && this.#tally.addKnown(key, count)) return;
    if (isBlank(key)) this.#missing += count;
    else if (this.#type === "category") this.#tally.addNew(key, cell, count);
    else if (!this.#hints.warmStart) for (let left = count; left > 0; left--) this.#unreadTexts.push(key);
  }

  #convert(type: "number" | "date", cells: ArrayLike<Cell>, span: Span): Part {
    try {
      const values = (type === "date" ? dateValues : numberValues)(cells, this.name, span);
      return { features: Uint32Array.from(type === "date" ? this.#series : [this.#series[0]]), values };
    } catch (error) {
      if (this.#hints.type || !(error instanceof CoppiceError)) throw error;
      const read = type === "date" ? asTime : asNumber;
      const cell = Array.from(cells).find((one) => read(one) === undefined);
      return refuseBadValue(this.name, type, { cell, row: error.row as number }, typesRemedy(this.name));
    }
  }

  /**
   * Gives values to sketch while the type is still unknown. The first value settles how to read them, since a
   * column can end up as numbers or dates only if that value is one.
   */
  #guess(cells: ArrayLike<Cell>, span: Span): Part | undefined {
    const kind = this.#sample.firstKind ?? "date";
    if (kind === "label") return undefined;
    if (this.#sample.numbers === this.#sample.size && kind === "number")
      return this.#convert(kind, cells, span);
    const read = kind === "date" ? asTime : asNumber;
    return this.#convert(kind, Array.from(cells, read), span);
  }

  #trackIds(values: Part["values"], width: number): void {
    const seen = this.#idNumbers as Set<number>;
    for (let at = 0; at < values.length && seen.size < MOST_ID_NUMBERS; at += width) {
      if (width > 1 || !Number.isInteger(values[at]) || seen.size === seen.add(values[at]).size) {
        this.#idNumbers = undefined;
        return;
      }
    }
  }

  /** Counts the words of the texts read so far, which is too slow to do without pauses. */
  async countWords(yielder: Yielder): Promise<void> {
    const texts = this.#unreadTexts;
    this.#unreadTexts = [];
    for (let next = 0; next < texts.length; await yielder.yieldIfDue()) {
      this.#words ??= new VocabularyBuilder("column", this.#options.text);
      for (let letters = 0; next < texts.length && letters < 20_000; letters += texts[next++].length) {
        this.#words.add(texts[next]);
      }
    }
  }

  get hasUnreadTexts(): boolean {
    return this.#unreadTexts.length > 0;
  }

  get hasMissing(): boolean {
    return this.#missing > 0;
  }

  async finish(yielder: Yielder): Promise<Surveyed> {
    const { name } = this;
    const { warmStart, wanted } = this.#hints;
    const type = this.#type ?? this.#decide();
    if (type !== "category") this.dictionary = undefined;
    const column: SchemaColumn = { name, type, ...warmStart, ...(this.#missing > 0 && { optional: true }) };
    const series = type === "date" ? this.#series : this.#series.slice(0, 1);
    const present = this.#rows - this.#missing;
    const isId =
      type === "category" ? this.#tally.newLevels > ID_SHARE * present : type === "number" && this.#idNumbers;
    const warnings: Warning[] = [];
    if (!wanted && isId && present >= LEAST_ID_ROWS) {
      return { column, series, warnings, useless: "id" };
    }
    if (type === "category") column.categories = this.#categories(warnings);
    if (type === "text" && !warmStart) {
      await this.countWords(yielder);
      const builder = this.#words ?? new VocabularyBuilder("column", this.#options.text);
      const { spec, vocabulary, warnings: found } = await builder.finish(yielder);
      warnings.push(...found.map((warning) => ({ ...warning, column: name })));
      Object.assign(column, { vocabulary, tokenizer: spec });
      if (vocabulary.length === 0 && present > 0) {
        const message = `No word of the text column ${show(name)} passed the filters of the option "text".`;
        warnings.push({ code: "NO_WORDS", message, column: name });
      }
    }
    return { column, series, warnings, useless: present === 0 ? "empty" : undefined };
  }

  #categories(warnings: Warning[]): SchemaColumn["categories"] {
    const { name: column } = this;
    const { warmStart, coded } = this.#hints;
    const known = warmStart?.categories ?? [];
    if (coded) return known;
    const code = warmStart && createCoder(warmStart);
    const levels = this.#tally.commonestFirst().filter(({ key }) => !code || Number.isNaN(code(key)));
    const kept = sortLevels(levels.slice(0, Math.max(0, this.#options.maxCategories - known.length)));
    if (kept.length < levels.length) {
      const message = `Column ${show(column)} has more than ${known.length + kept.length} levels. The rarest count as missing; raise maxCategories to keep them.`;
      warnings.push({ code: "RARE_LEVELS", message, column });
    }
    const mixed = this.#mixed;
    if (mixed) {
      const message = `Column ${show(column)} is read as a category, since row ${mixed.row} has ${show(mixed.cell)}.`;
      warnings.push({ code: "MIXED_COLUMN", message, column, row: mixed.row });
    }
    const lookalike = lookalikeWarning(column, kept);
    if (lookalike) warnings.push(lookalike);
    return known.concat(kept.map(({ label }) => label));
  }
}
