// What the model says of one row, and why.

import type { Contribution, Explanation, TreeModel } from "coppice";
import { cellText, clip, percent, plural, shortPercent, type suiting } from "../format.js";
import { largest } from "../largest.js";
import type { TreeResult } from "../store.js";
import { type Bar, Bars } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { useMore } from "../ui/use-more.js";
import { hasIntervals, INTERVAL_LEVEL } from "./decision.js";
import type { PlainRow } from "./rows.js";
import { useThreshold } from "./threshold.js";
import { predictionDigits, predictionName } from "./units.js";
import { ask } from "./worker/ask.js";

const SHOWN_EFFECTS = 10;
const SHOWN_CLASSES = 5;
const SHOWN_WORDS = 3;

type Digits = ReturnType<typeof suiting>;

function Chances({ model, row }: { model: TreeModel; row: PlainRow }) {
  const chances = model.probabilities(row);
  const [shown, more] = useMore(chances.length, SHOWN_CLASSES, "classes");
  const bars = largest(chances.length, shown, (at) => chances[at]).map((at) => ({
    label: String(model.classes?.[at]),
    value: chances[at],
    text: percent(chances[at]),
  }));
  return (
    <>
      <Bars max={1} bars={bars} />
      {more}
    </>
  );
}

function detailOf({ value, words = [] }: Contribution): string {
  const present = words.filter(({ count }) => count > 0).map(({ word }) => word);
  return present.slice(0, SHOWN_WORDS).join(", ") || clip(cellText(value), 60) || "missing";
}

function Reasons({
  model,
  explanation,
  digits,
  subject,
}: {
  model: TreeModel;
  explanation: Explanation;
  digits: Digits;
  subject: string;
}) {
  const { baseline, contributions, others = 0 } = explanation;
  const bar = (label: Bar["label"], value: number): Bar => ({ label, value, text: digits.signed(value) });
  const bars = contributions.map((one) =>
    bar(
      <>
        {one.feature} <span class="note">{detailOf(one)}</span>
      </>,
      one.effect,
    ),
  );
  const rest = model.features.length - contributions.length;
  if (rest > 0) bars.push(bar(<span class="note">{plural(rest, "other column")}</span>, others));
  return (
    <section class="reasons" aria-label="Why">
      <div>
        <h3>Why</h3>
        <p class="note">
          How each column moves {subject}
          {model.classes && ", in percentage points"}.
        </p>
      </div>
      <p class="ends">
        A typical row <strong>{digits.plain(baseline)}</strong>
      </p>
      <Bars bars={bars} />
      <p class="ends total">
        This row <strong>{digits.plain(bars.reduce((sum, { value }) => sum + value, baseline))}</strong>
      </p>
    </section>
  );
}

async function explained(model: TreeModel, row: PlainRow, signal: AbortSignal) {
  // An imported model's several outputs may depend on each other, so only their margins can be shared out.
  const hasSeveral = Array.isArray(model.predict(row));
  const options = hasSeveral ? { output: 0 } : { scale: "output" as const };
  const explanation = await ask(model, signal, "explain", row, { ...options, top: SHOWN_EFFECTS });
  return {
    row,
    explanation,
    subject: hasSeveral ? "the first output's raw score" : predictionName(model, explanation.label),
  };
}

export function Answer({ result, row: wanted }: { result: TreeResult; row: PlainRow }) {
  const { model } = result;
  const [threshold, slider] = useThreshold(result);
  const { value, error } = useAsync((signal) => explained(model, wanted, signal), [wanted]);
  if (!value) return <Pending error={error} />;
  const { row, explanation, subject } = value;
  const prediction = model.predict(row, { threshold });
  const interval = hasIntervals(model) && model.interval(row, { level: INTERVAL_LEVEL });
  const reach = interval ? (interval.high - interval.low) / 2 : 0;
  const digits = predictionDigits(
    model,
    Math.max(reach, Math.abs(explanation.contributions[0]?.effect ?? 0)),
  );
  // A forecast is meant for times that training did not have.
  const beyond = model
    .check([row])
    .filter(({ code, column }) => code !== "MORE_MISSING" && column !== result.origin?.settings.time)
    .map(({ column }) => `“${column}”`);
  return (
    <>
      <div role="status">
        <p class="verdict">
          {model.target ?? "Prediction"}:{" "}
          <strong>
            {model.classes
              ? String(prediction)
              : [prediction].flat().map(Number).map(digits.plain).join(", ")}
          </strong>
        </p>
        {interval && (
          <p class="interval">
            Between <strong>{digits.plain(interval.low)}</strong> and{" "}
            <strong>{digits.plain(interval.high)}</strong> for about {shortPercent(INTERVAL_LEVEL)} of such
            rows.
          </p>
        )}
        {beyond.length > 0 && <p class="note">Training had no such value of {beyond.join(" or ")}.</p>}
      </div>
      {model.classes && <Chances {...{ model, row }} />}
      {slider}
      <Reasons {...{ model, explanation, digits, subject }} />
    </>
  );
}
