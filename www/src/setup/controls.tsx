// What the set-ups of trees and of topics share.

import type { ColumnType, Frame } from "coppice/files";
import type { ComponentChildren } from "preact";
import type { Settings } from "../settings.js";
import { changeSettings } from "../store.js";

export interface SetupProps {
  frame: Frame;
  settings: Settings;
}

export const bind = <K extends keyof Settings>(settings: Settings, name: K) => ({
  value: settings[name],
  onChange: (value: Settings[K]) => changeSettings({ [name]: value }),
});

export function columnOptions(
  frame: Frame,
  types: ColumnType[],
  chosen: string,
): (string | [string, string])[] {
  const names = frame.types
    .filter(({ name, type }) => types.includes(type) || name === chosen)
    .map(({ name }) => name);
  return names.includes(chosen)
    ? names
    : [[chosen, names.length > 0 ? "Choose a column" : "No column fits: change a type"], ...names];
}

/** The fold of seldom-used controls. It says how many of `values` are set, since it hides them. */
export function MoreSettings({ values, children }: { values: unknown[]; children: ComponentChildren }) {
  const set = values.filter((value) => value !== undefined && value !== false).length;
  return (
    // A browser cannot point at an invalid field that is hidden.
    <details onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute("open", "")}>
      <summary>Settings{set > 0 && <span class="note"> · {set} changed</span>}</summary>
      {children}
    </details>
  );
}
