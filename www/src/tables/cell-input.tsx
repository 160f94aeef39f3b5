import type { TreeModel } from "coppice";
import { useId, useMemo } from "preact/hooks";
import { Select } from "../ui/fields.js";

export type Feature = TreeModel["features"][number];

/** With more levels than this, a level is typed, and the first that match are suggested. */
const LISTED_LEVELS = 300;
const ATTRIBUTES = {
  number: { type: "number", step: "any", placeholder: "missing" },
  date: { type: "text", placeholder: "2024-03-31" },
  time: { type: "text", placeholder: "17:05" },
  category: { type: "text", placeholder: "missing" },
} as const;

export function CellInput({
  feature,
  value,
  onChange,
}: {
  feature: Feature;
  value: string;
  onChange(value: string): void;
}) {
  const { name, type, categories } = feature;
  const list = useId();
  const levels = useMemo(
    () => categories?.map(String).sort(new Intl.Collator("en", { numeric: true }).compare),
    [],
  );
  if (levels && levels.length <= LISTED_LEVELS) {
    const unseen = value === "" || levels.includes(value) ? [] : [value];
    return (
      <Select label={name} options={[["", "(missing)"], ...unseen, ...levels]} {...{ value, onChange }} />
    );
  }
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void =>
    onChange(currentTarget.value);
  const suggested = levels?.filter((level) => level.toLowerCase().includes(value.toLowerCase())).slice(0, 20);
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: both branches below are controls.
    <label class={type === "text" ? "field wide" : "field"}>
      <span>{name}</span>
      {type === "text" ? (
        <textarea rows={4} value={value} onInput={onInput} />
      ) : (
        <input {...ATTRIBUTES[type]} list={levels && list} defaultValue={value} onInput={onInput} />
      )}
      {suggested && (
        <datalist id={list}>
          {suggested.map((level) => (
            <option key={level} value={level} />
          ))}
        </datalist>
      )}
    </label>
  );
}
