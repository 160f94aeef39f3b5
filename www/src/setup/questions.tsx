// Asks what the rows are. The answers decide which rows are held out, and what the scores are about.

import type { ColumnType, Frame } from "coppice/files";
import { useMemo } from "preact/hooks";
import { percent } from "../format.js";
import { LABELS, type Settings } from "../settings.js";
import { changeSettings } from "../store.js";
import { Select } from "../ui/fields.js";
import { twoOutcomes, typeOf } from "./fit.js";

export type Role = "group" | "time";

const ROLES: Record<
  Role,
  { types: ColumnType[]; yes: string; ifNo: string; ifYes: (column: string) => string }
> = {
  group: {
    types: ["category", "number", "text"],
    yes: "Yes, by",
    ifNo: "Say yes if they are one customer's or patient's, and the model is for new ones.",
    ifYes: (column) => `It is tested on values of ${column} that it has never seen.`,
  },
  time: {
    types: ["date", "number"],
    yes: "Yes, along",
    ifNo: "Say yes if the model is for rows that come after these.",
    ifYes: () => "It learns from the earlier rows, and is tested on the latest.",
  },
};

/** The column that has the role, if the table has it and it is not the target. */
export const columnFor = (role: Role, settings: Settings, frame: Frame): string | undefined =>
  settings[role] !== settings.target && typeOf(frame, settings[role]) ? settings[role] : undefined;

interface Props {
  frame: Frame;
  settings: Settings;
}

export function RoleQuestion({
  role,
  suggested,
  frame,
  settings,
}: Props & { role: Role; suggested: string[] }) {
  const { types, yes, ifNo, ifYes } = ROLES[role];
  const chosen = columnFor(role, settings, frame);
  const fitting = frame.types.filter(({ name, type }) => types.includes(type) || name === chosen);
  const columns = new Set([...suggested, ...fitting.map(({ name }) => name)]);
  columns.delete(settings.target);
  if (columns.size === 0) return null;
  const hint = role === "group" && suggested.length > 0 ? `Some have the same “${suggested[0]}”. ` : "";
  return (
    <Select
      label={LABELS[role]}
      note={chosen === undefined ? hint + ifNo : ifYes(chosen)}
      options={[["", "No"], ...Array.from(columns, (name) => [name, `${yes} ${name}`] as const)]}
      value={chosen ?? ""}
      onChange={(column) => changeSettings({ [role]: column || undefined })}
    />
  );
}

export function OutcomeQuestion({ frame, settings: { target, positive } }: Props) {
  const outcomes = useMemo(() => twoOutcomes(frame, target), [frame, target]);
  if (!outcomes) return null;
  const [first, second] = outcomes.values();
  const options = Array.from(
    outcomes,
    ([label, rows]) => [String(label), `${label} (${percent(rows / (first + second))})`] as const,
  );
  const chosen = options.find(([label]) => positive !== undefined && label === String(positive))?.[0];
  return (
    <Select
      label={LABELS.positive}
      note={chosen === undefined && "Unless you choose, it is the one that reads as yes, if either does."}
      options={[["", "No choice"], ...options]}
      value={chosen ?? ""}
      onChange={(label) => changeSettings({ positive: label || undefined })}
    />
  );
}
