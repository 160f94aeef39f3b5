import { asNumber } from "../../../schema/read/cells.js";
import { type Branch, firstOf } from "../syntax.js";
import { type CellSteps, featureName, isDecimal, markerBranches, readWord, trimmed } from "./cell.js";
import { plainSteps } from "./plain-number.js";

export const numberSteps: CellSteps = (context) => {
  const { dialect, column, cell, first } = context;
  const { missing = [] } = column.spelling ?? {};
  const [number, text, feature] = [`number${first}`, `text${first}`, featureName(first)];
  const start = { [number]: dialect.cellNumber(cell), [text]: trimmed(dialect.cellText(cell), dialect) };
  const { steps, plain } = plainSteps(start, text, context);
  const branches: Branch[] = [
    [`${number} IS NOT NULL`, number],
    ...markerBranches(text, context),
    [isDecimal(plain, dialect), dialect.toDouble(plain)],
  ];
  const markers = [Number.NaN, ...missing.map(asNumber).filter((marker) => marker !== undefined)];
  const isMissing = markers.map((marker): Branch => [`${feature} = ${dialect.number(marker)}`, "NULL"]);
  return [
    ...steps,
    { [feature]: firstOf(branches, readWord(text, "a number that SQL can read", context), "\n    ") },
    { [feature]: firstOf(isMissing, feature) },
  ];
};
