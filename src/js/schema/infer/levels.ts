import { show } from "../../core/errors.js";
import type { Spelling } from "../../core/spelling.js";
import type { Cell, Label, Warning } from "../../core/types.js";
import { tidy } from "../../frame/tidy.js";
import { asNumber, meansNoLevel } from "../read/cells.js";
import { levelReader } from "../read/levels.js";
import { type Rules, type SchemaColumn, unseenIsMissing } from "../schema.js";

export interface Level {
  /** The string form by which cells match. */
  key: string;
  /** The value of the level's first cell, which keeps its type. */
  label: Label;
  count: number;
}

/** A cell that is not missing, in a form that JSON can hold. */
export function labelOf(cell: Cell, key: string): Label {
  if (typeof cell === "boolean") return cell;
  const value = typeof cell === "bigint" ? Number(cell) : cell;
  return Number.isFinite(value) && String(value) === key ? Number(key) : key;
}

const byKey = (a: Level, b: Level): number => (a.key < b.key ? -1 : 1);

/** Sorts by value if all are numbers, and otherwise by code unit, which is the same in every locale. */
export function sortLevels<T extends Level>(levels: T[]): T[] {
  const numeric = levels.every(({ key }) => Number.isFinite(asNumber(key)));
  return levels.sort((a, b) => (numeric && Number(a.key) - Number(b.key)) || byKey(a, b));
}

export function lookalikeWarning(column: string, levels: Level[]): Warning | undefined {
  const spellings = new Map<string, string>();
  for (const { key } of levels) {
    const folded = key.trim().toLowerCase();
    const other = spellings.get(folded);
    if (other !== undefined) {
      const message = `Column ${show(column)} has values that differ only in case or spaces, such as ${show(other)} and ${show(key)}. They are kept apart.`;
      return { code: "SIMILAR_LEVELS", message, column };
    }
    spellings.set(folded, key);
  }
  return undefined;
}

/** Twice the most levels that a column can keep. */
const MOST_TALLIED = 2 ** 17;

/** Counts a column's levels in bounded memory: when it is full, it forgets the rarer half. */
export class LevelTally {
  /** How many levels were added. One that is forgotten and seen again counts twice. */
  newLevels = 0;
  blanks = 0;
  readonly #levels = new Map<string, Level>();

  add(key: string, cell: Cell, count: number): void {
    const level = this.#levels.get(key);
    if (level) level.count += count;
    else if (key.trim() === "") this.blanks += count;
    else {
      if (this.#levels.size === MOST_TALLIED) this.#forgetRarest();
      this.#levels.set(key, { key, label: labelOf(cell, key), count });
      this.newLevels++;
    }
  }

  #forgetRarest(): void {
    const levels = [...this.#levels.values()];
    const median = Float64Array.from(levels.map(({ count }) => count)).sort()[MOST_TALLIED / 2];
    let excess = MOST_TALLIED / 2;
    for (const { key, count } of levels) if (count <= median && excess-- > 0) this.#levels.delete(key);
  }

  commonestFirst(): Level[] {
    return [...this.#levels.values()].sort((a, b) => b.count - a.count || byKey(a, b));
  }
}

/** Says which of a column's tidy `texts` are missing. `NA` is Namibia or North America among other such codes. */
export function missingLevelTest(
  texts: readonly string[],
  spelling: Spelling = {},
): (text: string) => boolean {
  const others = texts.slice(0, 1000).filter((text) => !meansNoLevel(text));
  const isCode = (text: string): boolean =>
    /^[A-Z]{2,5}$/.test(text) && !/^(?:YES|TRUE|FALSE|MALE|LOW|HIGH|WAHR|VRAI|FAUX|VERO|FALSO)$/.test(text);
  const keepsNa = !spelling.missing && others.filter(isCode).length * 2 > others.length;
  return (text) => meansNoLevel(text, spelling) && !(keepsNa && text === "NA");
}

/** Among more levels than this, those of one row are not kept. They then teach the trees what an unseen level is like. */
const FEW_LEVELS = 255;

/**
 * The levels that a column has already, then the commonest new ones in order; the rows of each new one; and how many
 * cells are missing.
 */
export function chooseLevels(
  { name: column, categories: known, spelling = {} }: SchemaColumn,
  tally: LevelTally,
  { maxCategories, rules, areRead }: { maxCategories: number; rules: Rules; areRead: boolean },
): { categories: Label[]; counts: number[]; missing: number; warnings: Warning[] } {
  const all = tally.commonestFirst();
  const texts = all.slice(0, 1000).map(({ key }) => tidy(key));
  const isMissing = areRead || rules.cellRules ? () => false : missingLevelTest(texts, spelling);
  const code = known && levelReader(known, spelling, rules);
  let missing = tally.blanks;
  const levels = all.filter(({ key, label, count }) => {
    const place = code?.(label);
    const counts = code ? !Number.isNaN(place) : !isMissing(tidy(key));
    if (!counts) missing += count;
    return counts && place === known?.length;
  });
  const before = known?.length ?? 0;
  const learnable = before + levels.length > FEW_LEVELS ? levels.filter(({ count }) => count > 1) : levels;
  const kept = sortLevels(learnable.slice(0, Math.max(0, maxCategories - before)));
  const warnings: Warning[] = [];
  if (kept.length < learnable.length) {
    const message = `Column ${show(column)} has more than ${before + kept.length} levels. The rarest count as ${unseenIsMissing(rules) ? "missing" : "unseen"}; raise maxCategories to keep them.`;
    warnings.push({ code: "RARE_LEVELS", message, column });
  }
  const lookalike = lookalikeWarning(column, kept);
  if (lookalike) warnings.push(lookalike);
  return {
    categories: (known ?? []).concat(kept.map(({ label }) => label)),
    counts: kept.map(({ count }) => count),
    missing,
    warnings,
  };
}

/** Leaves out the levels with the fewest rows for their bytes, until the names of the rest take at most `bytes`. */
export function trimLevels(all: { column: SchemaColumn; levelCounts?: number[] }[], bytes: number): void {
  const encoder = new TextEncoder();
  const columns = all.flatMap(({ column, levelCounts = [] }) => {
    const levels = levelCounts.map((count, at) => {
      const size = encoder.encode(JSON.stringify(column.categories?.[at])).length + 1;
      return { size, worth: count / size, isKept: true };
    });
    return levels.length > FEW_LEVELS ? { column, levels } : [];
  });
  let total = 0;
  for (const level of columns.flatMap(({ levels }) => levels).sort((a, b) => b.worth - a.worth)) {
    total += level.size;
    level.isKept = total <= bytes;
  }
  for (const { column, levels } of columns)
    column.categories = column.categories?.filter((_, at) => levels[at].isKept);
}
