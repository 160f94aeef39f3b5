// The linear part of an exported model with text.

import { TextScorer } from "../../../model/trees/linear/scorer.js";
import type { SchemaColumn } from "../../../schema/schema.js";

export interface LinearData {
  /** The index of the text column. */
  column: number;
  step: number;
  /** Each term's hash, less the one before it. */
  gaps: number[];
  /** For each term, an output and its weight in steps, then the next output and its weight, and so on. */
  weights: number[][];
}

export function textScorers(columns: SchemaColumn[], parts: LinearData[]): TextScorer[] {
  return parts.map(({ column, step, gaps, weights }) => {
    const byTerm = new Map<number, number[]>();
    let term = 0;
    for (const [index, gap] of gaps.entries()) {
      term += gap;
      byTerm.set(term, weights[index]);
    }
    return new TextScorer(column, columns[column], { step, gain: 0, weights: byTerm });
  });
}
