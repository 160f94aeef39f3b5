import type { TreeModel } from "coppice";
import { useMemo, useState } from "preact/hooks";
import type { TreeResult } from "../store.js";
import { Card } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { useMore } from "../ui/use-more.js";
import { Answer } from "./answer.js";
import { CellInput, type Feature } from "./cell-input.js";
import { exampleRow } from "./example.js";
import type { PlainRow } from "./rows.js";
import { ask } from "./worker/ask.js";

const SHOWN_FIELDS = 60;

/** A form that is too long to show whole starts with the columns that matter most. */
async function fieldsOf(model: TreeModel, signal: AbortSignal): Promise<Feature[]> {
  if (model.features.length <= SHOWN_FIELDS) return model.features;
  const byName = new Map(model.features.map((feature) => [feature.name, feature]));
  return (await ask(model, signal, "importance")).flatMap(({ feature }) => byName.get(feature) ?? []);
}

export function WhatIf({ result }: { result: TreeResult }) {
  const { model, origin } = result;
  // Which example the form started from, and the cells that the user has changed since.
  const [{ place, edits }, setForm] = useState({ place: 0, edits: {} as PlainRow });
  const [shown, more] = useMore(model.features.length, SHOWN_FIELDS, "columns, by how much they matter");
  const { value, error } = useAsync(
    async (signal) => ({
      place,
      fields: await fieldsOf(model, signal),
      example: await exampleRow(result, signal, place),
    }),
    [place],
  );
  const row = useMemo(() => ({ ...value?.example, ...edits }), [value, edits]);
  if (!value) return <Pending error={error} />;
  // A number field always writes a point, whatever decimal mark the training file had.
  const edit = ({ name, type }: Feature, text: string): void =>
    setForm({ place, edits: { ...edits, [name]: type === "number" && text !== "" ? Number(text) : text } });
  const another = (
    <button type="button" class="button small" onClick={() => setForm({ place: place + 1, edits: {} })}>
      Another row
    </button>
  );
  return (
    <>
      <Card
        half
        title="What if?"
        note={origin ? "Change a held-out row." : "Change this made-up row."}
        tools={origin && another}
      >
        <div class="pairs" key={value.place}>
          {value.fields.slice(0, shown).map((feature) => (
            <CellInput
              key={feature.name}
              feature={feature}
              value={String(row[feature.name] ?? "")}
              onChange={(text) => edit(feature, text)}
            />
          ))}
        </div>
        {more}
      </Card>
      <Card half title="The model says">
        <Answer {...{ result, row }} />
      </Card>
    </>
  );
}
