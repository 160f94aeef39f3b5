import type { TextScorer } from "../../model/trees/linear/scorer.js";
import { treeModelParts } from "../../model/trees/model.js";
import { readSection } from "../../model/trees/section/read.js";
import type { TreeModel } from "../../model/trees/types.js";
import { curveName } from "../common/exported-trees.js";
import { linkRuntime } from "./link.js";
import { arrayOfLines, literal } from "./literal.js";
import type { LinearData } from "./runtime/linear.js";
import { writeTrees } from "./tree-data.js";

const HEADER = `// A tree model, written by coppice's exportJavaScript. It stands alone.
// The code comes first: it reads a row's cells into features, and sums the trees. The model's data follows.`;

const COLUMNS_NOTE = `// Columns become features in order. A date has several (time, month, weekday, hour, ...), and a text one for each word.`;

const TESTS_NOTE = `// Each limit is one test. Values up to it go left, or the category codes in it.`;

const TREES_NOTE = `// splits: the number of each one's test, depth first. leftSizes: how many splits lie below each on its left.
// leaves: from left to right. Times the unit, they are added to the margin of an output.`;

const LINEAR_NOTE = `// The weights of the texts' hashed words and character n-grams. gaps: from each hash to the next.
// weights: for each hash, pairs of an output and a number of steps.`;

function writeLinear({ index, linear: { step, weights } }: TextScorer): string {
  const gaps = [...weights.keys()].map((term, at, terms) => term - (terms[at - 1] ?? 0));
  return literal({ column: index, step, gaps, weights: [...weights.values()] } satisfies LinearData);
}

/**
 * The model as one ES module that needs no other file and no WebAssembly. It exports `predict`, and for a
 * classifier also `probability` and `probabilities`.
 */
export async function exportJavaScript(model: TreeModel): Promise<string> {
  const parts = treeModelParts(model);
  const section = readSection(parts.trees);
  const { tests, trees } = writeTrees(section, model.treeCount);
  const { columns, ...schema } = parts.schema;
  // The ranges of the training values serve only `check`.
  const records = columns.map(({ range, missingShare, ...column }) => literal(column));
  const curve = curveName(section.curve);
  const maker = schema.classes ? "classifier" : "regressor";
  const methods = schema.classes ? "predict, probability, probabilities" : "predict";
  const isLinear = parts.texts.length > 0;
  const texts = isLinear ? `textScorers(columns, ${arrayOfLines(parts.texts.map(writeLinear))})` : "[]";
  const code = await linkRuntime(isLinear ? [maker, curve, "textScorers"] : [maker, curve], parts.schema);
  return `${HEADER}

${code}

${COLUMNS_NOTE}
const columns = ${arrayOfLines(records)};

${TESTS_NOTE}
const tests = ${arrayOfLines(tests)};

${TREES_NOTE}
const trees = ${arrayOfLines(trees)};

${isLinear ? `${LINEAR_NOTE}\n` : ""}const texts = ${texts};

export const { ${methods} } = ${maker}({
  schema: { columns, ...${literal(schema)} },
  base: ${literal(section.base)},
  tests,
  trees,
  texts,
  factor: ${literal(section.factor)},
  curve: ${curve},
});
`;
}
