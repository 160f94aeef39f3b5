// Data as JavaScript source.

/** What could end a `<script>` element or a line, or hide or reorder the code around it in an editor. */
const UNSAFE = /[<>\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

const quote = (text: string): string =>
  JSON.stringify(text).replace(UNSAFE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** In a literal, only a computed `__proto__` is an ordinary key. */
const keyOf = (name: string): string =>
  name === "__proto__" ? `[${quote(name)}]` : /^[a-z]\w*$/i.test(name) ? name : quote(name);

/** Like JSON, but it keeps infinities. */
export function literal(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(",")}]`;
  if (typeof value !== "object" || value === null) return String(value);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{ ${fields.map(([name, field]) => `${keyOf(name)}: ${literal(field)}`).join(", ")} }`;
}

/** An array with one item on each line. */
export const arrayOfLines = (items: string[]): string =>
  `[\n${items.map((item) => `  ${item},\n`).join("")}]`;
