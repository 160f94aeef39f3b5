// Decides a column's type from its evidence, and which of its cells do not fit that type.

import { show } from "../../core/errors.js";
import type { Spelling } from "../../core/spelling.js";
import type { ColumnType } from "../../core/types.js";
import { MOST_DISTINCT } from "../../frame/stored/text-pool.js";
import { areFew, findCodes } from "./codes.js";
import { Count } from "./count.js";
import { type Evidence, FEW_WORDS, SCALE_LEVELS } from "./evidence.js";
import type { Findings } from "./findings.js";
import { textOrCategory } from "./text-or-category.js";

/** With fewer values than this for each word, it is the values that are out of place. */
const LEAST_VALUES = 0.05;

export type ValueType = "number" | "date" | "time";

export const isValueType = (type?: ColumnType): type is ValueType =>
  type === "number" || type === "date" || type === "time";

/** The commonest unit. A word counts only if most numbers carry it, so that one "5 approx" is not taken for 5. */
function usualUnit({ units, bare }: Evidence): string | undefined {
  let [usual, most, all] = ["", 0, bare.cells];
  for (const [unit, { cells }] of units) {
    all += cells;
    if (cells > most) [usual, most] = [unit, cells];
  }
  return /\p{Sc}|%/u.test(usual) || most * 2 > all ? usual : undefined;
}

/** A column's cells, sorted by whether they fit one type. */
interface Fit {
  type: ValueType;
  spelling: Spelling;
  fitting: number;
  /** A few words among measurements, which are missing however common they are. */
  markers: Count;
  strays: Count;
  /** Whether it has too many different values, or too exact ones, to be a scale. */
  measured: boolean;
}

function fitOf(evidence: Evidence, type: ValueType, declared: boolean): Fit {
  const { bare, units, bounds, dates, times, words, garbled, someNumbers, someWords } = evidence;
  const unit = type === "number" ? usualUnit(evidence) : undefined;
  const isExact = (evidence.fractional || unit !== undefined) && someNumbers.size > 2;
  const measured =
    declared ||
    (type === "number"
      ? someNumbers.size > SCALE_LEVELS || isExact
      : (type === "date" ? dates : times).cells > SCALE_LEVELS);
  const fits = {
    number: [bare, units.get(unit ?? ""), measured && bounds],
    date: [dates, declared && bare],
    time: [times, declared && evidence.writtenNumbers === 0 && bare, declared && dates],
  }[type];
  const all = [bare, ...units.values(), bounds, dates, times, words, garbled];
  const fitting = Count.sum(all.filter((count) => fits.includes(count))).cells;
  const areMarkers =
    measured && someWords.size <= FEW_WORDS && fitting > (declared ? 0 : words.cells * LEAST_VALUES);
  const markers = areMarkers ? words : new Count();
  const misfits = all.filter((count) => count.cells > 0 && !fits.includes(count));
  const spelling: Spelling = {
    ...(unit && { unit }),
    ...(fits.includes(bounds) && bounds.cells > 0 && { bounds: true }),
    ...(misfits.includes(words) && { words: true }),
    ...(misfits.some((count) => count !== words) && { strays: true }),
  };
  return {
    type,
    spelling,
    fitting,
    markers,
    strays: Count.sum(misfits.filter((count) => count !== markers)),
    measured,
  };
}

function stringType({ sample, distinctTexts, textCells, bare }: Evidence): ColumnType {
  if (bare.cells > textCells) return "category";
  // Past this many, the different texts are no longer counted exactly, and they repeat seldom enough.
  return textOrCategory(sample, distinctTexts < MOST_DISTINCT ? distinctTexts : textCells, textCells);
}

function inferFit(evidence: Evidence, delimiter: string, findings: Findings): Fit | undefined {
  const fits = (["number", "date", "time"] as const).map((type) => fitOf(evidence, type, false));
  const fit = fits.reduce((best, other) => (other.fitting > best.fitting ? other : best));
  const { type, fitting, strays, measured } = fit;
  const present = fitting + strays.cells;
  if (present === 0) {
    if (evidence.sample.some((text) => /^(?:none|nil|unknown|missing)$/i.test(text))) return undefined;
    if (findings.isFile) findings.warn("EMPTY_COLUMN", "has no values.");
    return fit;
  }
  if (strays.cells > fitting) return undefined;
  const isScale = type === "number" && evidence.repeatsOddText && !measured;
  if (strays.cells > 0 && (isScale || !areFew(strays.cells, present))) {
    const fix = findings.isFile ? 'list them in "missing"' : "make them null";
    const rest = `is not a ${type}, so the column's cells were not read as ${type}s. If they should be, correct such cells or ${fix}.`;
    findings.warnAt("MIXED_COLUMN", strays, rest);
    return undefined;
  }
  const codes = type === "number" && findCodes(evidence, present, delimiter);
  if (!codes) return fit;
  const rest =
    'looks like a code, so the column is a category. If it is a quantity, make it a number with "types".';
  findings.warnAt("CODES_KEPT", codes, rest);
  return undefined;
}

function reportFit(evidence: Evidence, { type, spelling, markers, strays }: Fit, findings: Findings): void {
  const alike = ({ cells }: Count): string => (cells > 1 ? `, as do ${cells - 1} more cells` : "");
  const spelled = Count.sum([evidence.markers, markers]);
  if (spelled.cells > 0) findings.warnAt("MISSING_VALUES", spelled, `counts as missing${alike(spelled)}.`);
  if (strays.cells > 0) {
    const advice = 'To keep such cells, make the column a category with "types".';
    findings.warnAt(
      "STRAY_VALUES",
      strays,
      `is not a ${type} and counts as missing${alike(strays)}. ${advice}`,
    );
  }
  if (spelling.bounds)
    findings.warnAt("BOUNDS_READ", evidence.bounds, "is a bound, and was read as its number.");
  if (spelling.unit === "%") {
    const bare = evidence.bare.cells > 0 ? " Numbers without the sign were left as they are." : "";
    findings.warn("UNIT_REMOVED", `has percentages: 12% was read as 0.12.${bare}`);
  } else if (spelling.unit)
    findings.warn("UNIT_REMOVED", `was read as numbers, without the ${show(spelling.unit)}.`);
}

/** `declared` is the caller's choice, under which a stray cell is an error, or `inherited` a model's. */
export function chooseType(
  evidence: Evidence,
  { declared, inherited }: { declared?: ColumnType; inherited?: ColumnType },
  delimiter: string,
  findings: Findings,
): { type: ColumnType; spelling: Spelling } {
  const stated = declared ?? inherited;
  if (stated && !isValueType(stated)) return { type: stated, spelling: {} };
  const fit = stated ? fitOf(evidence, stated, true) : inferFit(evidence, delimiter, findings);
  if (!fit) return { type: stringType(evidence), spelling: {} };
  if (declared && fit.strays.cells > 0) {
    const fix = findings.isFile ? 'list it in "missing"' : "make it null if it is missing";
    findings.refuse(fit.strays, `is not a ${declared}. Correct it, or ${fix}.`);
  }
  reportFit(evidence, fit, findings);
  return fit;
}
