// One tree as a CASE expression.

import { type Split, type Test, TestKind } from "../../model/trees/section/layout.js";
import { ZERO_BAND } from "../lightgbm/format.js";
import { featureName } from "./cells/cell.js";
import type { Dialect } from "./dialects/dialect.js";
import { type Branch, firstOf } from "./syntax.js";

/** Before version 3.46, SQLite's parser overflows a few levels beyond this. */
const DEEPEST_CASE = 6;
/** The bits of a BIGINT that are safe to shift. */
const MASK_BITS = 62;

export interface TreeContext {
  dialect: Dialect;
  /** The number of a feature's levels, if its values are whole codes from 0 to that number. */
  levelsOf(feature: number): number | undefined;
}

/** The whole number that a test of categories looks for in its set. */
export function codeOf({ feature, kind }: Test, { levelsOf }: TreeContext): string {
  const value = featureName(feature);
  if (levelsOf(feature) !== undefined) return value;
  const isOutside = `${value} ${kind === TestKind.oneOf ? "< 0" : "<= -1"} OR ${value} >= 1e10`;
  return firstOf([[isOutside, -1]], `CAST(floor(abs(${value})) AS BIGINT)`);
}

/** Above 0 if a code is in a set. `IN` would make SQLite build an index, and DuckDB a join, for each split. */
function isMember(test: Test, context: TreeContext): string {
  const { feature, codes = [] } = test;
  const [code, levels = Infinity] = [codeOf(test, context), context.levelsOf(feature)];
  if (levels >= MASK_BITS)
    return `${context.dialect.position}(' ${codes.join(" ")} ', ' ' || ${code} || ' ')`;
  const mask = codes.reduce((bits, one) => (one <= levels ? bits | (1n << BigInt(one)) : bits), 0n);
  return `(CAST(${mask} AS BIGINT) >> ${code}) & 1`;
}

/** Whether a row goes to one side of a split. It may be `NULL` in place of false. */
function goes(toLeft: boolean, { test, missingLeft }: Split, context: TreeContext): string {
  const { number } = context.dialect;
  const value = featureName(test.feature);
  const compared = test.codes
    ? `${isMember(test, context)} ${toLeft ? ">" : "="} 0`
    : `${value} ${toLeft ? "<=" : ">"} ${number(test.threshold)}`;
  const size = test.kind === TestKind.nonZeroAtMost && `abs(${value})`;
  if (missingLeft !== toLeft) return size ? `${size} > ${number(ZERO_BAND)} AND ${compared}` : compared;
  return `(${value} IS NULL OR ${size ? `${size} <= ${number(ZERO_BAND)} OR ` : ""}${compared})`;
}

/**
 * One CASE follows the more branched child at each split, and only the other child nests in it. So the depth is
 * the tree's Strahler number, which is at most the logarithm of its leaves. Where even that is too deep, the
 * top levels are spelt out with AND.
 */
export function writeTree(
  splits: Split[],
  leafValue: (leaf: number) => string,
  context: TreeContext,
): string {
  const depths = new Uint8Array(splits.length);
  const depthOf = (node: number): number => (node < 0 ? 0 : depths[node]);
  for (let node = splits.length - 1; node >= 0; node--) {
    const [left, right] = [depthOf(splits[node].left), depthOf(splits[node].right)];
    depths[node] = left === right ? left + 1 : Math.max(left, right);
  }

  /** Adds the branches below `root`, each under the condition `within`. Returns the leaf that other rows reach. */
  function addBranches(root: number, within: string, branches: Branch[]): string {
    let node = root;
    while (node >= 0) {
      const split = splits[node];
      const toLeft = depthOf(split.left) <= depthOf(split.right);
      const [nested, condition] = [toLeft ? split.left : split.right, within + goes(toLeft, split, context)];
      const fits = depthOf(nested) < DEEPEST_CASE;
      const result = fits ? subtree(nested) : addBranches(nested, `${condition} AND `, branches);
      branches.push([condition, result]);
      node = toLeft ? split.right : split.left;
    }
    return leafValue(~node);
  }

  function subtree(root: number): string {
    const branches: Branch[] = [];
    const otherwise = addBranches(root, "", branches);
    return firstOf(branches, otherwise);
  }

  return subtree(splits.length > 0 ? 0 : ~0);
}
