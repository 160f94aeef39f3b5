import type { TreeModel } from "coppice";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Select } from "../ui/fields.js";

/** The index of the class that a view is about. That is the positive one, or else there is a picker. */
export function useClass(
  label: string,
  { classes = [], positive }: TreeModel,
): [index: number, picker: JSX.Element | false] {
  const [index, setIndex] = useState(positive === undefined ? 0 : classes.indexOf(positive));
  const options = classes.map((one, at) => [String(at), String(one)] as const);
  const picker = (
    <Select
      bare
      label={label}
      options={options}
      value={String(index)}
      onChange={(at) => setIndex(Number(at))}
    />
  );
  return [index, classes.length > 0 && positive === undefined && picker];
}
