// The steps that sum the trees into a margin for each output.

import { CoppiceError } from "../../core/errors.js";
import type { TreeSection } from "../../model/trees/section/layout.js";
import { type ExportedTree, inWholeUnits, joinOutputs, lengthGuard } from "../common/exported-trees.js";
import { featureName } from "./cells/cell.js";
import { passOn, type Step, sumOf } from "./syntax.js";
import { type TreeContext, writeTree } from "./tree.js";
import { walkSteps } from "./walk.js";

/** The most trees of several outputs whose leaves one step holds. */
const LEAVES_A_STEP = 250;

/** Past these, a database needs minutes and gigabytes to prepare the query. */
const MOST_SPLITS = 1_000_000;
const MOST_LEAF_VALUES = 10_000_000;

function refuseSize(limit: string): never {
  const advice = "Train fewer or smaller trees, or use exportJavaScript.";
  throw new CoppiceError(
    "LIMIT_EXCEEDED",
    `The model has more than ${limit}, which is the limit for SQL. ${advice}`,
  );
}

export const marginName = (output: number): string => `margin${output}`;

/** A tree of several outputs is walked once. Its leaf is a text with a field of fixed width for each output. */
interface SharedTree {
  leaf: string;
  term(leaf: string, output: number): string;
}

function writeSharedTree(tree: ExportedTree, context: TreeContext): SharedTree | undefined {
  const whole = tree.values.length > 1 && tree.splits.length > 0 && inWholeUnits(tree);
  if (!whole) return undefined;
  const { unit, values } = whole;
  const width = values.flat().reduce((most, value) => Math.max(most, String(value).length), 0);
  const fields = (leaf: number): string =>
    `'${values.map((list) => String(list[leaf]).padStart(width)).join("")}'`;
  return {
    leaf: writeTree(tree.splits, fields, context),
    term: (leaf, output) =>
      `CAST(substr(${leaf}, ${output * width + 1}, ${width}) AS BIGINT) * ${context.dialect.number(unit)}`,
  };
}

const sums = (outputs: number, termsOf: (output: number) => string[]): Step =>
  Object.fromEntries(
    Array.from({ length: outputs }, (_, output) => [marginName(output), sumOf(termsOf(output), "\n    ")]),
  );

function caseSteps(trees: ExportedTree[], base: string[], used: Set<number>, context: TreeContext): Step[] {
  const guard = lengthGuard("SQL");
  const terms = base.map((margin) => [margin]);
  const shared: SharedTree[] = [];
  for (const tree of trees) {
    const sharedTree = writeSharedTree(tree, context);
    if (sharedTree) shared.push({ ...sharedTree, leaf: guard(sharedTree.leaf) });
    else {
      for (const [index, values] of tree.values.entries()) {
        const leafValue = (leaf: number): string => context.dialect.number(values[leaf]);
        terms[tree.output + index].push(guard(writeTree(tree.splits, leafValue, context)));
      }
    }
  }

  // Each step adds the leaves that the step before has found, and finds the next ones.
  const features = passOn(Array.from(used, featureName));
  const steps: Step[] = [];
  let margins = sums(base.length, (output) => terms[output]);
  for (let from = 0; from < shared.length; from += LEAVES_A_STEP) {
    const some = shared.slice(from, from + LEAVES_A_STEP);
    const leafName = (index: number): string => `leaf${from + index}`;
    steps.push({
      ...features,
      ...margins,
      ...Object.fromEntries(some.map(({ leaf }, index) => [leafName(index), leaf])),
    });
    margins = sums(base.length, (output) => [
      marginName(output),
      ...some.map(({ term }, index) => guard(term(leafName(index), output))),
    ]);
  }
  return [...steps, margins];
}

/** The steps, and the features that they read. */
export function marginSteps(
  section: TreeSection,
  context: TreeContext,
): { steps: Step[]; used: Set<number> } {
  const { number, mostCases = Infinity } = context.dialect;
  const trees: ExportedTree[] = [];
  const used = new Set<number>();
  let [splits, values, terms] = [0, 0, 0];
  for (const tree of joinOutputs(section.trees)) {
    splits += tree.splits.length;
    terms += tree.values.length;
    values += tree.values.length * (tree.splits.length + 1);
    if (splits > MOST_SPLITS) refuseSize(`${MOST_SPLITS} splits`);
    if (values > MOST_LEAF_VALUES) refuseSize(`${MOST_LEAF_VALUES} values in its leaves`);
    for (const { test } of tree.splits) used.add(test.feature);
    trees.push(tree);
  }
  const base = section.base.map(number);
  if (splits + terms <= mostCases) return { steps: caseSteps(trees, base, used, context), used };
  const { steps, termsOf } = walkSteps(trees, base.length, context);
  return { steps: [...steps, sums(base.length, (output) => [base[output], ...termsOf(output)])], used };
}
