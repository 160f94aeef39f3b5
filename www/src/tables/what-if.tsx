import type { TreeModel } from "coppice";
import { useState } from "preact/hooks";
import { cellText, clip, number, percent, signed } from "../format.js";
import { largest } from "../largest.js";
import type { TreeResult } from "../store.js";
import { Select } from "../ui/fields.js";
import { Bars, Card } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { ask } from "./ask.js";
import { exampleRow } from "./example.js";
import { effectUnit } from "./units.js";

type Feature = TreeModel["features"][number];

const SHOWN_FIELDS = 60;
const SHOWN_EFFECTS = 10;
const SHOWN_CLASSES = 6;
const NUMBER_INPUT = { type: "number", step: "any", placeholder: "missing" } as const;
const EXAMPLES: Partial<Record<Feature["type"], string>> = { date: "2024-03-31", time: "17:05" };

function Input({
  feature,
  value,
  onChange,
}: {
  feature: Feature;
  value: string;
  onChange(value: string): void;
}) {
  const { name, type, categories } = feature;
  if (categories) {
    const levels = categories.map(String).sort();
    const unseen = value === "" || levels.includes(value) ? [] : [value];
    return (
      <Select
        label={name}
        options={[["", "(missing)"], ...unseen, ...levels]}
        value={value}
        onChange={onChange}
      />
    );
  }
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void =>
    onChange(currentTarget.value);
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: both branches below are controls.
    <label class={type === "text" ? "field wide" : "field"}>
      <span>{name}</span>
      {type === "text" ? (
        <textarea rows={4} value={value} onInput={onInput} />
      ) : (
        <input
          {...(EXAMPLES[type] ? { placeholder: EXAMPLES[type] } : NUMBER_INPUT)}
          defaultValue={value}
          onInput={onInput}
        />
      )}
    </label>
  );
}

function Answer({ model, texts }: { model: TreeModel; texts: string[] }) {
  const { value, error } = useAsync(
    async (signal) => {
      // A number field always writes a point, whatever decimal mark the training file had.
      const cells = texts.map((text, at) => {
        const { name, type } = model.features[at];
        return [name, type === "number" && text !== "" ? Number(text) : text] as const;
      });
      const row = Object.fromEntries(cells);
      const prediction = model.predict(row);
      const chances = model.classes && model.probabilities(row);
      return {
        prediction,
        chances,
        ...(await ask(model, signal, "explain", row, Array.isArray(prediction) ? { output: 0 } : {})),
      };
    },
    [texts],
  );
  if (!value) return <Pending error={error} />;
  const { prediction, chances, label, baseline, contributions } = value;
  const shown = largest(contributions.length, SHOWN_EFFECTS, (at) => Math.abs(contributions[at].effect)).map(
    (at) => contributions[at],
  );
  const total = contributions.reduce((sum, { effect }) => sum + effect, baseline);
  const bars = shown.map(({ feature, value: cell, effect, words }) => {
    const detail = words?.length
      ? words
          .slice(0, 3)
          .map(({ word }) => word)
          .join(", ")
      : clip(cellText(cell), 20) || "missing";
    return {
      label: (
        <>
          {feature} <span class="note">{detail}</span>
        </>
      ),
      value: effect,
      text: signed(effect),
    };
  });
  return (
    <>
      <p class="verdict" role="status">
        {model.target ?? "Prediction"}:{" "}
        <strong>
          {chances ? String(prediction) : [prediction].flat().map(Number).map(number).join(", ")}
        </strong>
      </p>
      {chances && (
        <Bars
          max={1}
          bars={largest(chances.length, SHOWN_CLASSES, (at) => chances[at]).map((at) => ({
            label: String(model.classes?.[at]),
            value: chances[at],
            text: percent(chances[at]),
          }))}
        />
      )}
      <div>
        <h3>Why</h3>
        <p class="note">
          The columns move {effectUnit(model, label)} from {number(baseline)}, for a typical row, to{" "}
          {number(total)}.
        </p>
      </div>
      <Bars bars={bars} />
    </>
  );
}

async function fieldsOf(model: TreeModel, signal: AbortSignal): Promise<[at: number, feature: Feature][]> {
  const all = [...model.features.entries()];
  if (all.length <= SHOWN_FIELDS) return all;
  const top = (await ask(model, signal, "importance")).slice(0, SHOWN_FIELDS).map(({ feature }) => feature);
  return all.filter(([, { name }]) => top.includes(name));
}

export function WhatIf({ result }: { result: TreeResult }) {
  const { model, origin } = result;
  const textsOf = (row: number): string[] => exampleRow(result, row).map((cell) => String(cell ?? ""));
  const [example, setExample] = useState(0);
  const [row, setRow] = useState(() => textsOf(0));
  const { value: fields, error } = useAsync((signal) => fieldsOf(model, signal), [model]);
  if (!fields) return <Pending error={error} />;
  const next = (): void => {
    const following = (example + 1) % (origin?.heldOut.length ?? 1);
    setExample(following);
    setRow(textsOf(following));
  };
  const another = (
    <button type="button" class="button small" onClick={next}>
      Another row
    </button>
  );
  const some = fields.length < row.length ? ` These are the ${fields.length} columns that matter most.` : "";
  return (
    <>
      <Card
        half
        title="What if?"
        note={(origin ? "Change a held-out row." : "Fill in what you know.") + some}
        tools={origin && another}
      >
        <div class="pairs" key={example}>
          {fields.map(([at, feature]) => (
            <Input
              key={at}
              feature={feature}
              value={row[at]}
              onChange={(value) => setRow((now) => now.with(at, value))}
            />
          ))}
        </div>
      </Card>
      <Card half title="The model says">
        <Answer model={model} texts={row} />
      </Card>
    </>
  );
}
