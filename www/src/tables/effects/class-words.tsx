import type { Explanation, Label, TreeModel } from "coppice";
import type { Frame } from "coppice/files";
import { useMemo, useState } from "preact/hooks";
import { largest, scattered } from "../../largest.js";
import { Select } from "../../ui/fields.js";
import { Card } from "../../ui/parts.js";
import { useAsync } from "../../ui/use-async.js";
import { useMore } from "../../ui/use-more.js";
import { outcomesOf } from "../assess.js";
import { explainRows } from "./explain-rows.js";

const SHOWN_CLASSES = 6;
const WORDS = 10;
const ROWS = 100;

/** The rows of one class, or those at one end of an amount. */
interface Side {
  title: string;
  rows: number[];
  label?: Label;
  /** The direction in which its words push the margin. */
  sign: 1 | -1;
}

function sidesOf({ classes }: TreeModel, frame: Frame, target: string): Side[] {
  const outcomes = outcomesOf(frame, target, classes);
  if (classes) {
    const sides = classes.map((label): Side => ({ title: String(label), rows: [], label, sign: 1 }));
    for (const [row, index] of outcomes.entries()) sides[index]?.rows.push(row);
    return sides.sort((a, b) => b.rows.length - a.rows.length);
  }
  const rows = [...outcomes.keys()].sort((a, b) => outcomes[a] - outcomes[b]);
  return [
    { title: `Higher ${target}`, rows: rows.slice(rows.length / 2), sign: 1 },
    { title: `Lower ${target}`, rows: rows.slice(0, rows.length / 2), sign: -1 },
  ];
}

/** The words of `column` whose effects add up to the most. A word counts only in the texts that have it. */
function strongestWords(explanations: Explanation[], column: string, sign: number): string[] {
  const totals = new Map<string, number>();
  for (const { contributions } of explanations) {
    for (const { word, count, effect } of contributions.find(({ feature }) => feature === column)?.words ??
      []) {
      if (count > 0) totals.set(word, (totals.get(word) ?? 0) + sign * effect);
    }
  }
  const helping = [...totals].filter(([, total]) => total > 0);
  return largest(helping.length, WORDS, (at) => helping[at][1]).map((at) => helping[at][0]);
}

function Words({
  model,
  frame,
  side,
  column,
}: {
  model: TreeModel;
  frame: Frame;
  side: Side;
  column: string;
}) {
  const { title, rows, label, sign } = side;
  const { value, error } = useAsync((signal) => {
    const sample = scattered(rows.length, ROWS).map((at) => rows[at]);
    return explainRows(model, frame, sample, { label }, signal);
  }, []);
  const words = value && strongestWords(value, column, sign);
  return (
    <div>
      <h3>{title}</h3>
      {words?.length ? (
        <ul class="row words">
          {words.map((word) => (
            <li key={word} class="badge">
              {word}
            </li>
          ))}
        </ul>
      ) : (
        <p class={words || error ? "note" : "note pending"}>
          {words ? "No word counts for it." : (error ?? "Working it out…")}
        </p>
      )}
    </div>
  );
}

export function ClassWords({ model, frame, target }: { model: TreeModel; frame: Frame; target: string }) {
  const columns = model.features.filter(({ type }) => type === "text").map(({ name }) => name);
  const [column, setColumn] = useState(columns[0]);
  const sides = useMemo(() => sidesOf(model, frame, target), []);
  const [shown, more] = useMore(sides.length, SHOWN_CLASSES, "classes");
  return (
    <Card
      title="The words that count"
      note={`The words in “${column}” that did the most for each ${model.classes ? "class" : "direction"}, strongest first, in up to ${ROWS} of its training rows.`}
      tools={
        columns.length > 1 && (
          <Select bare label="Column of the words" options={columns} value={column} onChange={setColumn} />
        )
      }
    >
      <div class="shapes">
        {sides.slice(0, shown).map((side) => (
          <Words key={side.title} {...{ model, frame, side, column }} />
        ))}
      </div>
      {more}
    </Card>
  );
}
