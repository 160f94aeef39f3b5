// The linear part of a boosted model knows words by their hashes, so the model lists only those that its trees use.

import { readSection } from "../../model/trees/section/read.js";
import { featureCount, type Schema, totalFeatures } from "../../schema/schema.js";
import { splitsRuns } from "../../text/read/terms.js";
import { isUnspaced } from "../../text/read/words.js";

/** The group of the features that are never left out. */
const ALWAYS_KEPT = 0;
/** Besides its JSON, a word takes a comma, and may cut a run of empty words in two: seven digits and a comma. */
const MOST_BYTES_AROUND_WORD = 9;

/**
 * Numbers the groups of features that must be kept or left out together, and gives the most that each adds to the
 * file. Where a column's words are found by longest match, each affects how the others are counted.
 */
export function wordGroups({ columns }: Schema): { wordGroups: Uint32Array; groupBytes: Uint32Array } {
  const groups = new Uint32Array(totalFeatures(columns)).fill(ALWAYS_KEPT);
  const bytes = [0];
  const encoder = new TextEncoder();
  let first = 0;
  for (const column of columns) {
    const { tokenizer, vocabulary = [] } = column;
    if (tokenizer && !tokenizer.phrases && !splitsRuns(tokenizer)) {
      const unspaced = bytes.push(0) - 1;
      vocabulary.forEach((word, at) => {
        const group = isUnspaced(word) ? unspaced : bytes.push(0) - 1;
        groups[first + at] = group;
        bytes[group] += encoder.encode(JSON.stringify(word)).length + MOST_BYTES_AROUND_WORD;
      });
    }
    first += featureCount(column);
  }
  return { wordGroups: groups, groupBytes: new Uint32Array(bytes) };
}

/** Empties the words that no tree of the `sections` needs. Every feature keeps its number. */
export function withUsedWords(schema: Schema, ...sections: Uint8Array[]): Schema {
  if (!schema.columns.some(({ vocabulary }) => vocabulary)) return schema;
  const groups = wordGroups(schema).wordGroups;
  const used = new Set([ALWAYS_KEPT]);
  for (const section of sections) {
    for (const { splits } of readSection(section).trees)
      for (const { test } of splits) used.add(groups[test.feature]);
  }
  let next = 0;
  const columns = schema.columns.map((column) => {
    const first = next;
    next += featureCount(column);
    const vocabulary = column.vocabulary?.map((word, at) => (used.has(groups[first + at]) ? word : ""));
    return vocabulary ? { ...column, vocabulary } : column;
  });
  return { ...schema, columns };
}
