// Writes code that runs the user's model. Whatever comes from the user's data goes in as a string literal.

import { cellText, clip } from "../format.js";
import type { Result, TopicResult, TreeResult } from "../store.js";
import { hasIntervals, INTERVAL_LEVEL } from "../tables/decision.js";
import { exampleRow } from "../tables/example.js";
import type { PlainRow } from "../tables/rows.js";

/** With `<` escaped, it is also safe inside a script element. */
const literal = (value: PlainRow[string]): string => JSON.stringify(value).replaceAll("<", "\\u003c");

function key(name: string): string {
  if (name === "__proto__") return `[${literal(name)}]`;
  return /^[a-z_]\w*$/i.test(name) ? name : literal(name);
}

/** A name for downloads that needs no escaping anywhere. */
export function stemOf(name: string): string {
  const words = name
    .replace(/(\.coppice)?\.\w+$/, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .match(/[a-z0-9]+/g);
  return words?.slice(0, 5).join("-") ?? "model";
}

/** Edge bundlers import a `.bin` file as bytes. */
export const modelFileName = (result: Result): string => `${stemOf(result.name)}.coppice.bin`;
export const moduleFileName = (result: Result): string => `${stemOf(result.name)}.model.js`;

function exampleText({ model, origin }: TopicResult): string {
  const first = origin && Array.from(origin.frame.column(origin.settings.text)).find(Boolean);
  if (first) return clip(cellText(first), 90);
  return model
    .topWords(0, { count: 5 })
    .map(({ word }) => word)
    .join(" ");
}

export const exampleInput = async (result: Result, signal: AbortSignal): Promise<PlainRow> =>
  result.kind === "topics" ? { text: exampleText(result) } : exampleRow(result, signal);

const inputLines = (input: PlainRow): string => `const input = {
${Object.entries(input)
  .map(([name, cell]) => `  ${key(name)}: ${literal(cell)},`)
  .join("\n")}
};`;

/** The lines that turn `input` into `answer`. */
function use(result: Result): string[] {
  if (result.kind === "topics")
    return [
      "const answer = model.infer(input.text).map((share, topic) => ({ topic, name: model.names[topic], share }));",
    ];
  const chances = result.model.classes
    ? ["  classes: model.classes,", "  probabilities: model.probabilities(input),"]
    : [];
  const interval = hasIntervals(result.model)
    ? [`  interval: model.interval(input, { level: ${INTERVAL_LEVEL} }),`]
    : [];
  return ["const answer = {", "  prediction: model.predict(input),", ...chances, ...interval, "};"];
}

export const webSnippet = (
  result: Result,
  input: PlainRow,
): string => `import { loadModel } from "coppice/predict";

const file = new URL("./${modelFileName(result)}", import.meta.url);
const model = await loadModel(file, { expect: "${result.kind}" });

${inputLines(input)}
${use(result).join("\n")}
console.log(answer);
`;

export function plainSnippet(result: TreeResult, input: PlainRow): string {
  const methods = result.model.classes ? ["predict", "probabilities"] : ["predict"];
  return `import { ${methods.join(", ")} } from "./${moduleFileName(result)}";

${inputLines(input)}
console.log(${methods.map((method) => `${method}(input)`).join(", ")});
`;
}

/** A topic model takes a missing text for an empty one, and would answer with its prior. */
const TEXT_CHECK = `if (typeof input.text !== "string") throw new Error('Send JSON such as { "text": "..." }.');`;

export const edgeSnippet = (result: Result): string => `import { loadModel } from "coppice/predict";
import file from "./${modelFileName(result)}";

// At the top level, loading counts against no request's CPU limit.
const model = await loadModel(file, { expect: "${result.kind}" });

export default {
  async fetch(request) {
    try {
      const input = await request.json();
      ${[...(result.kind === "topics" ? [TEXT_CHECK] : []), ...use(result)].join("\n      ")}
      return Response.json(answer);
    } catch (error) {
      return Response.json({ error: error.message }, { status: 400 });
    }
  },
};
`;
