import type { Label } from "coppice";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Select } from "../ui/fields.js";

/** The index of the class that a view is about, and a picker where there are more than two. */
export function useClass(
  label: string,
  classes: Label[] = [],
  positive?: Label,
): [index: number, picker: JSX.Element | false] {
  const [index, setIndex] = useState(classes.length === 2 && classes[0] !== positive ? 1 : 0);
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
  return [index, classes.length > 2 && picker];
}
