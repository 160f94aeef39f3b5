import { readFileSync } from "node:fs";

const FENCED = /^( *)```(?:js|ts|javascript|typescript)\n(.*?)^\1```/gms;

/**
 * The JavaScript and TypeScript of a page of docs/. `line` is where the code starts.
 * @param {string} page such as "tables.md"
 */
export function snippetsOf(page) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  return Array.from(text.matchAll(FENCED), ({ 2: code, index }) => {
    const above = text.slice(0, index);
    return { code, line: above.split("\n").length + 1, heading: above.match(/(?<=^#+ ).*/gm)?.at(-1) };
  });
}
