// The columns that are not features: the target, the weights and the groups.

import type { Column } from "../core/types.js";
import type { TableView } from "../frame/view.js";

/** Each is a column's name, or its values. */
export interface Roles {
  target: string | Column;
  weight?: string | Column;
  group?: string | Column;
}

/** What messages call a role's column. */
export const roleName = (roles: Roles, role: keyof Roles): string =>
  typeof roles[role] === "string" ? roles[role] : role;

/** The table's columns that have a role. */
export const roleNames = ({ target, weight, group }: Roles): string[] =>
  [target, weight, group].filter((role) => typeof role === "string");

/** Gives a role its column's name where its values are that very column, so that it does not stay a feature. */
export function nameRoles<T extends Roles>(view: TableView, roles: T): T {
  const named = { ...roles };
  for (const role of ["target", "weight", "group"] as const) {
    const values = roles[role];
    if (typeof values !== "object" || view.records || view.matrix) continue;
    named[role] = view.names.find((name) => view.column(name)?.is?.(values)) ?? values;
  }
  return named;
}
