import type { Pacer } from "../../core/pacing.js";
import { type RawColumn, TEXT } from "../../frame/stored/raw-column.js";
import { isBlank } from "../../schema/read/cells.js";
import { parseNumber } from "../../schema/read/numbers.js";

const LABEL = /^(?:(?:grand )?totals?|sum|summe|gesamt(?:ergebnis)?|totale|totaal):?$/i;
/** A total need only be close, since spreadsheets add up exact values but save rounded ones. */
const TOLERANCE = 1e-3;

async function addsUp(raw: RawColumn, last: number, pacer: Pacer): Promise<boolean> {
  const total = parseNumber(raw.text(last).trim());
  if (!total) return false;
  const sums = { ".": 0, ",": 0 };
  await pacer.forEach(last, (row) => {
    const number = parseNumber(raw.text(row).trim());
    sums["."] += number?.["."] ?? 0;
    sums[","] += number?.[","] ?? 0;
  });
  return ([".", ","] as const).some(
    (mark) => Math.abs(sums[mark] - total[mark]) < TOLERANCE * Math.abs(total[mark]),
  );
}

/** Whether the last row is the only one labelled as a total, and holds the sum of a column. */
export async function endsInTotals(columns: RawColumn[], length: number, pacer: Pacer): Promise<boolean> {
  const last = length - 1;
  const labelled = last > 1 && columns.find((raw) => !isBlank(raw.text(last)));
  if (!labelled || !LABEL.test(labelled.text(last).trim())) return false;
  const { shapes, values } = labelled;
  if (shapes.findIndex((shape, row) => shape === TEXT && values[row] === values[last]) < last) return false;
  for (const raw of columns) if (await addsUp(raw, last, pacer)) return true;
  return false;
}
