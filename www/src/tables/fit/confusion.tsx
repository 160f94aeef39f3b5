import type { Label, Scores } from "coppice";
import { count, percent } from "../../format.js";
import { largest } from "../../largest.js";
import { INK } from "../../ui/chart.js";
import { Card, Scroller } from "../../ui/parts.js";
import { useMore } from "../../ui/use-more.js";

const SHOWN_CLASSES = 30;
/** A matrix of more classes needs a whole row of the page. */
export const FEW_CLASSES = 4;
const SHOWN_ROWS = 10;
/** The longest names that fit across a column of the large matrix, and along it. Beyond that, classes get numbers. */
const [ACROSS, ALONG] = [3, 30];

export function Confusion({ labels, confusion }: { labels: Label[]; confusion: number[][] }) {
  const totals = confusion.map((row) => row.reduce((sum, cell) => sum + cell, 0));
  const shown = largest(labels.length, SHOWN_CLASSES, (index) => totals[index]).sort((a, b) => a - b);
  const some =
    shown.length < labels.length
      ? ` These are the ${shown.length} commonest of ${count(labels.length)}.`
      : "";
  const isDense = shown.length > FEW_CLASSES;
  const longest = isDense ? Math.max(...shown.map((index) => String(labels[index]).length)) : 0;
  const isNumbered = longest > ALONG;
  const isUpright = longest > ACROSS && !isNumbered;
  const cell = (actual: number, predicted: number) => {
    const rows = confusion[actual][predicted];
    const tint = rows === 0 ? 0 : 14 + (28 * rows) / totals[actual];
    const background = `color-mix(in srgb, ${actual === predicted ? INK.main : INK.second} ${tint}%, var(--sunken))`;
    return (
      <td key={predicted} class={rows === 0 ? "none" : undefined} style={{ background }}>
        {count(rows)}
      </td>
    );
  };
  return (
    <Card
      half={!isDense}
      title="What it confuses"
      note={`A row for each actual class, a column for each prediction.${some}`}
    >
      <Scroller label="Confusion matrix">
        <table class={isDense ? "confusion dense" : "confusion"}>
          <thead class={isUpright ? "upright" : undefined}>
            <tr>
              <td />
              {shown.map((index, place) => (
                <th key={index} scope="col" title={String(labels[index])}>
                  <span>{isNumbered ? place + 1 : String(labels[index])}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((actual, place) => (
              <tr key={actual}>
                <th scope="row">
                  <span>{String(labels[actual])}</span>
                  {isNumbered && <strong>{place + 1}</strong>}
                </th>
                {shown.map((predicted) => cell(actual, predicted))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Card>
  );
}

export function ClassScores({
  scores: { classes = [], confusion = [] },
  half,
}: {
  scores: Scores;
  half: boolean;
}) {
  const tested = [...classes.keys()]
    .filter((at) => classes[at].rows > 0)
    .sort((a, b) => classes[a].f1 - classes[b].f1);
  const [shown, more] = useMore(tested.length, SHOWN_ROWS, "classes");
  const row = (at: number) => {
    const { label, rows, recall, precision } = classes[at];
    const isFlagged = confusion.some((actual) => actual[at] > 0);
    return (
      <tr key={at}>
        <th scope="row">{String(label)}</th>
        <td class="numeric">{count(rows)}</td>
        <td class="numeric">{percent(recall)}</td>
        <td class="numeric">{isFlagged ? percent(precision) : "–"}</td>
      </tr>
    );
  };
  return (
    <Card
      half={half}
      title="Class by class"
      note="Weakest first. Recall is the share of a class that it finds, and precision the share of those answers that are right."
    >
      <table class="class-scores">
        <thead>
          <tr>
            <th scope="col">Class</th>
            {["Rows", "Recall", "Precision"].map((name) => (
              <th key={name} scope="col" class="numeric">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{tested.slice(0, shown).map(row)}</tbody>
      </table>
      {more}
    </Card>
  );
}
