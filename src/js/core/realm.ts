// A caller's value may come from another frame, a `vm` context or a test runner's own globals, where
// `instanceof` is false. Its tag is the same everywhere.

/** Whether `value` is a built-in object of the class `name`, or of a class that extends it. */
export const hasTag = (value: unknown, name: string): boolean =>
  typeof value === "object" && value !== null && Object.prototype.toString.call(value) === `[object ${name}]`;

export const isDate = (value: unknown): value is Date => hasTag(value, "Date");

export const isUrl = (value: unknown): value is URL => hasTag(value, "URL");
