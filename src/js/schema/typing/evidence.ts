// Counts how many of a column's cells could be numbers, dates or times, in bounded memory. Every form of table
// goes through this, so the same cells give the same type.

import { isDate } from "../../core/realm.js";
import type { DateOrder, DecimalMark } from "../../core/spelling.js";
import type { Cell } from "../../core/types.js";
import {
  COMMA,
  mayBeGrouped,
  NATIVE,
  type Plain,
  PRINTED,
  parsePlain,
  plainText,
  plainValue,
} from "../../frame/stored/plain.js";
import { MOST_DISTINCT } from "../../frame/stored/text-pool.js";
import { tidy } from "../../frame/tidy.js";
import { isMissing, meansNoLevel, meansNoNumber } from "../read/cells.js";
import { DAY, type DateText, localDay, midnight, monthOf, splitDate } from "../read/dates.js";
import { BOUND, type NumberReading, parseNumber } from "../read/numbers.js";
import { Count, type Votes } from "./count.js";
import { foreignMonth } from "./months.js";

/** Among so few different numbers, a repeated word such as "5+" is one more level of a scale. */
export const SCALE_LEVELS = 12;
/** Up to this many different words among measurements are taken for markers such as "POA". */
export const FEW_WORDS = 5;
export const MOST_FRACTIONS = 200;
const MOST_UNITS = 100;
const SAMPLED_TEXTS = 1000;
/** A longer text is no number, date or marker. */
const LONGEST_VALUE = 100;
/** Such as `V45.81`, `C536368` and `12B`. */
const LETTER_CODE = /^(?:\p{Lu}{1,4}[-./ ]?\d[\d.-]*|\d+-?\p{Lu}{1,2}\d*)$/u;
/** Such as `1,2,4`. */
const LIST = /^[1-9]\d?(?:, ?[1-9]\d?){2,}$/;

const plain: Plain = { digits: 0, shape: 0 };

export class Evidence {
  /** Numbers without a unit, and those with each unit. */
  readonly bare = new Count();
  readonly units = new Map<string, Count>();
  readonly bounds = new Count();
  readonly dates = new Count();
  readonly times = new Count();
  /** The usual spellings of a missing number. */
  readonly markers = new Count();
  /** The other cells, without and with a digit. */
  readonly words = new Count();
  readonly garbled = new Count();

  // Each of the rest counts or describes cells that are also counted above.

  readonly marks: Votes<DecimalMark> = { ".": new Count(), ",": new Count(), ambiguous: new Count() };
  /** Whether a number has a comma that could separate thousands. */
  hasGrouping = false;
  /** Numbers that were text. */
  writtenNumbers = 0;
  fractional = false;
  least = Number.POSITIVE_INFINITY;
  greatest = Number.NEGATIVE_INFINITY;
  /** The first few different numbers. */
  readonly someNumbers = new Set<number | string>();
  /** The first different plain numbers that have a mark, each as its digits times 32 plus its shape. */
  readonly fractions = new Set<number>();
  /** Whole numbers with a leading zero or too many digits: those that no quantity has, and those like `05`. */
  readonly longCodes = new Count();
  readonly shortCodes = new Count();
  readonly letterCodes = new Count();
  readonly lists = new Count();
  readonly someWords = new Set<string>();
  /** Whether a text that is no value and no marker is in several cells. */
  repeatsOddText = false;

  readonly orders: Votes<DateOrder> = { dmy: new Count(), mdy: new Count(), ambiguous: new Count() };
  /** Of the dates that end in their year: the first fields, the second fields, and the years. */
  readonly fields = [new Set<number>(), new Set<number>(), new Set<number>()];
  /** Whether such a date is written `3.4.2024`, as only day-first countries do. */
  dotted = false;
  readonly shortYears = new Count();
  readonly someShortYears = new Set<number>();
  readonly foreignMonths = new Set<string>();
  /** Whether a date, or a number of milliseconds, is not the start of a day. */
  hasClock = false;
  hasOddMilliseconds = false;

  /** Of the texts that are no plain number and not missing: the first different ones, and how many there are. */
  readonly sample: string[] = [];
  distinctTexts = 0;
  textCells = 0;

  /** For each text so far, what its cells add to. */
  readonly #known = new Map<string, { counts: Count[]; text: string; isLevel: boolean }>();
  readonly #missing: ReadonlySet<string>;

  /** Cells in `missing` are left out. */
  constructor(missing: readonly string[] = []) {
    this.#missing = new Set(missing);
  }

  get isEmpty(): boolean {
    return this.bare.cells + this.dates.cells + this.textCells === 0;
  }

  /** Whether the cells so far are not mostly numbers or dates. */
  get mayBeLevels(): boolean {
    return this.bare.cells + this.dates.cells <= this.words.cells + this.garbled.cells;
  }

  add(cell: Cell, cells: number, row: number): void {
    if (typeof cell === "number" || typeof cell === "bigint") {
      if (!Number.isNaN(cell)) this.addPlain(Number(cell), NATIVE, cells, row);
    } else if (typeof cell === "string" && parsePlain(cell, plain)) {
      this.addPlain(plain.digits, plain.shape, cells, row);
    } else if (isMissing(cell)) return;
    else if (isDate(cell)) {
      this.dates.add(cells, row, row < this.dates.row ? cell.toISOString() : "");
      this.hasClock ||= cell.getTime() % DAY !== 0 && localDay(cell) === undefined;
    } else this.#addText(String(cell), cells, row);
  }

  addPlain(digits: number, shape: number, cells: number, row: number): void {
    this.bare.add(cells, row, row < this.bare.row ? plainText(digits, shape) : "");
    if (this.someNumbers.size <= SCALE_LEVELS) this.someNumbers.add(plainValue(digits, shape));
    if (shape === NATIVE) {
      this.fractional ||= !Number.isInteger(digits);
      this.hasOddMilliseconds ||= digits % DAY !== 0;
    } else this.writtenNumbers += cells;
    if (shape === 0 || shape === NATIVE) {
      if (digits < this.least) this.least = digits;
      if (digits > this.greatest) this.greatest = digits;
      return;
    }
    this.fractional = true;
    if (shape < PRINTED && this.fractions.size < MOST_FRACTIONS) this.fractions.add(digits * 32 + shape);
    const hasComma = shape >= COMMA && shape < PRINTED;
    const grouped = mayBeGrouped(digits, shape);
    this.hasGrouping ||= grouped && hasComma;
    const votes = this.marks[grouped ? "ambiguous" : hasComma ? "," : "."];
    votes.add(cells, row, row < votes.row ? plainText(digits, shape) : "");
  }

  #addText(written: string, cells: number, row: number): void {
    // A long text is told apart by its ends and its length, so that a column of documents is not held here.
    const key =
      written.length > 4 * LONGEST_VALUE
        ? [written.slice(0, LONGEST_VALUE), written.length, written.slice(-LONGEST_VALUE)].join()
        : written;
    let known = this.#known.get(key);
    const isRepeat = known !== undefined || cells > 1;
    if (!known) {
      const text = tidy(written);
      if (text === "" || this.#missing.has(text)) return;
      if (text !== written && parsePlain(text, plain)) {
        this.addPlain(plain.digits, plain.shape, cells, row);
        return;
      }
      known = {
        counts: this.#classify(text),
        text: key === written ? text : key,
        isLevel: !meansNoLevel(text),
      };
      if (this.#known.size < MOST_DISTINCT) this.#known.set(key, known);
      if (known.isLevel && this.distinctTexts++ < SAMPLED_TEXTS) this.sample.push(text);
    }
    const { counts, text, isLevel } = known;
    for (const count of counts) count.add(cells, row, text);
    if (isLevel) this.textCells += cells;
    this.repeatsOddText ||= isRepeat && [this.words, this.garbled, this.bounds].includes(counts[0]);
  }

  #classify(text: string): Count[] {
    const hasDigit = /\p{Nd}/u.test(text);
    if (text.length > LONGEST_VALUE) return [this.garbled];
    const parts = hasDigit ? splitDate(text) : undefined;
    const asDate = parts && (parts.date ? this.#classifyDate(parts, parts.date) : [this.times]);
    if (asDate) return asDate;
    const number = parseNumber(text);
    if (number) return this.#classifyNumber(text, number);
    if (meansNoNumber(text)) return [this.markers];
    if (!hasDigit) {
      if (this.someWords.size <= FEW_WORDS) this.someWords.add(text.toLowerCase());
      return [this.words];
    }
    if (BOUND.test(text) && parseNumber(text.replace(BOUND, ""))) return [this.bounds];
    if (LIST.test(text)) return [this.garbled, this.lists];
    return LETTER_CODE.test(text) ? [this.garbled, this.letterCodes] : [this.garbled];
  }

  #classifyNumber(text: string, { ".": point, ",": comma, unit }: NumberReading): Count[] {
    if (unit && !this.units.has(unit) && this.units.size < MOST_UNITS) this.units.set(unit, new Count());
    const counts = [unit ? (this.units.get(unit) ?? this.garbled) : this.bare];
    if (this.someNumbers.size <= SCALE_LEVELS) this.someNumbers.add(text);
    this.writtenNumbers++;
    if (Number.isNaN(point)) counts.push(this.marks[","]);
    else if (Number.isNaN(comma)) counts.push(this.marks["."]);
    else if (point !== comma) counts.push(this.marks.ambiguous);
    this.hasGrouping ||= text.includes(",") && !Number.isNaN(point);
    if (/^\d+$/.test(text) && (/^0./.test(text) || !Number.isSafeInteger(point))) {
      counts.push(text.length > 3 ? this.longCodes : this.shortCodes);
    }
    return counts;
  }

  #classifyDate(
    { clock, offset }: DateText,
    { y, m, d = "1", mark }: NonNullable<DateText["date"]>,
  ): Count[] | undefined {
    const year = y.length > 2 ? Number(y) : 2000 + Number(y);
    const foreign = !monthOf(m) && Number.isNaN(Number(m)) ? foreignMonth(m.toLowerCase()) : 0;
    const dmy = midnight(year, foreign || monthOf(m), Number(d));
    const mdy = mark ? midnight(year, Number(d), Number(m)) : dmy;
    if (dmy === undefined && mdy === undefined) return undefined;
    const counts = [this.dates];
    if (foreign) this.foreignMonths.add(m.toLowerCase());
    this.hasClock ||= clock !== 0 || offset !== 0;
    if (y.length === 2) {
      counts.push(this.shortYears);
      this.someShortYears.add(Number(y));
    }
    if (!mark) return counts;
    for (const [index, field] of [d, m, y].entries()) this.fields[index].add(Number(field));
    this.dotted ||= mark === ".";
    if (dmy !== mdy)
      counts.push(this.orders[dmy === undefined ? "mdy" : mdy === undefined ? "dmy" : "ambiguous"]);
    return counts;
  }
}
