// Large models for DuckDB: the trees are lists, which a short expression walks. As CASE expressions, each split
// would cost DuckDB a fifth of a millisecond to plan and tens of kilobytes to run.

import { type Split, TestKind } from "../../model/trees/section/layout.js";
import type { ExportedTree } from "../common/exported-trees.js";
import { ZERO_BAND } from "../lightgbm/format.js";
import { featureName } from "./cells/cell.js";
import { firstOf, type Step } from "./syntax.js";
import { codeOf, type TreeContext } from "./tree.js";

/** A cast from text is far quicker to plan than a list of constants. */
const listOf = (numbers: number[], type: string): string => `CAST('[${numbers}]' AS ${type}[])`;

/** Numbers the distinct expressions from 1, and gives them as a list. */
class Inputs {
  readonly #places = new Map<string, number>();

  placeOf(value: string): number {
    if (!this.#places.has(value)) this.#places.set(value, this.#places.size + 1);
    return this.#places.get(value) as number;
  }

  list(type: string): string {
    return `CAST([${[...this.#places.keys()].join(", ")}] AS ${type}[])`;
  }
}

/** A missing value is put below or above every threshold. In DuckDB, NaN is above all numbers. */
function comparedValue({ test, missingLeft }: Split, { dialect: { number } }: TreeContext): string {
  const [value, missing] = [featureName(test.feature), number(missingLeft ? -Infinity : Number.NaN)];
  if (test.kind === TestKind.atMost) return `coalesce(${value}, ${missing})`;
  return firstOf([[`abs(${value}) > ${number(ZERO_BAND)}`, value]], missing);
}

function depthOf(splits: Split[]): number {
  const depths = new Uint32Array(splits.length);
  const below = (node: number): number => (node < 0 ? 0 : depths[node]);
  for (let at = splits.length - 1; at >= 0; at--)
    depths[at] = 1 + Math.max(below(splits[at].left), below(splits[at].right));
  return depths[0] ?? 0;
}

/**
 * The steps that find each tree's leaf, and then for each output the terms that its margin adds.
 * Splits are numbered from 1, those on thresholds first. A leaf is minus the place of its first value.
 */
export function walkSteps(trees: ExportedTree[], outputs: number, context: TreeContext) {
  const all = trees.flatMap(({ splits }) => splits);
  const [onNumbers, onCodes] = [all.filter(({ test }) => !test.codes), all.filter(({ test }) => test.codes)];
  const numberOf = new Map([...onNumbers, ...onCodes].map((split, index) => [split, index + 1]));
  const children = new Array<number>(2 * all.length);
  const values: number[] = [];
  // The trees of each output are neighbours, and those of all outputs come last.
  const groups = Array.from({ length: outputs + 1 }, (): number[] => []);
  for (const tree of trees) {
    const [start, width] = [values.length + 1, tree.values.length];
    const idOf = (node: number) =>
      node < 0 ? -(start + ~node * width) : (numberOf.get(tree.splits[node]) as number);
    for (const [node, { left, right }] of tree.splits.entries())
      [children[2 * idOf(node) - 2], children[2 * idOf(node) - 1]] = [idOf(left), idOf(right)];
    for (const leaf of tree.values[0].keys()) for (const list of tree.values) values.push(list[leaf]);
    groups[width > 1 ? outputs : tree.output].push(idOf(tree.splits.length > 0 ? 0 : ~0));
  }

  const [numbers, codes] = [new Inputs(), new Inputs()];
  const numberPlaces = onNumbers.map((split) => numbers.placeOf(comparedValue(split, context)));
  const codePlaces = onCodes.map(({ test }) =>
    codes.placeOf(`coalesce(' ' || ${codeOf(test, context)} || ' ', '?')`),
  );
  const sets = onCodes.map(({ test, missingLeft }) => ` ${test.codes?.join(" ")} ${missingLeft ? "?" : ""}`);
  // As columns, the lists are built once for each batch of rows, and not at each move down the trees.
  const lists: Step = {
    numbers: numbers.list("DOUBLE"),
    codes: codes.list("VARCHAR"),
    number_places: listOf(numberPlaces, "INTEGER"),
    thresholds: listOf(
      onNumbers.map(({ test }) => test.threshold),
      "DOUBLE",
    ),
    code_places: listOf(codePlaces, "INTEGER"),
    code_sets: `string_split('${sets.join("|")}', '|')`,
    children: listOf(children, "INTEGER"),
    leaf_values: listOf(values, "DOUBLE"),
  };
  const set = `node - ${onNumbers.length}`;
  const goesLeft = firstOf(
    [[`node <= ${onNumbers.length}`, "numbers[number_places[node]] <= thresholds[node]"]],
    `contains(code_sets[${set}], codes[code_places[${set}]])`,
  );
  const next = firstOf([["node < 0", "node"]], `children[2 * node - CAST(${goesLeft} AS INTEGER)]`);
  const depth = trees.reduce((most, { splits }) => Math.max(most, depthOf(splits)), 1);
  const walk = `list_reduce(CAST(range(${depth}) AS INTEGER[]), lambda node, move: ${next}, root)`;
  const leaves = `list_transform(${listOf(groups.flat(), "INTEGER")}, lambda root: ${walk})`;

  let end = 0;
  const slices = groups.map(({ length }) => {
    end += length;
    return length > 0 ? [`leaves[${end - length + 1}:${end}]`] : [];
  });
  const sum = (offset: number) => (slice: string) =>
    `list_sum(list_transform(${slice}, lambda leaf: leaf_values[${offset} - leaf]))`;
  return {
    steps: [lists, { leaves, leaf_values: "leaf_values" }],
    termsOf: (output: number): string[] => [
      ...slices[output].map(sum(0)),
      ...slices[outputs].map(sum(output)),
    ],
  };
}
