/** Scripts that are written without spaces. Their words are estimated from the number of letters. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;
const WORD = /\S*\p{L}\S*/gu;
const UNSPACED_LETTERS_PER_WORD = 3;
/** The first distinct values, and the start of each, are enough to tell how wordy a column is. */
const SAMPLED_VALUES = 1000;
const SAMPLED_CHARACTERS = 200;
const SENTENCE_WORDS = 5;
/** In a smaller table, short phrases have had no chance to repeat. */
const ROWS_TO_SEE_REPEATS = 20;

function wordCount(value: string): number {
  const start = value.slice(0, SAMPLED_CHARACTERS);
  const unspaced = start.match(UNSPACED)?.length ?? 0;
  return Math.max(start.match(WORD)?.length ?? 0, Math.floor(unspaced / UNSPACED_LETTERS_PER_WORD));
}

/**
 * Strings of several words that seldom repeat are text; the rest are categories. `values` are a column's
 * `distinct` different strings in order of first appearance (at least the first 1,000), and `present` is the
 * number of its cells that are not missing.
 */
export function textOrCategory(
  values: Iterable<string>,
  distinct: number,
  present: number,
): "text" | "category" {
  let [sampled, words, phrases] = [0, 0, 0];
  for (const value of values) {
    const count = wordCount(value);
    words += count;
    if (count > 1) phrases++;
    if (++sampled === SAMPLED_VALUES) break;
  }
  if (phrases * 2 <= sampled) return "category";
  // Free answers repeat a stock reply ("no comment") often, so sentences need fewer distinct values than
  // names do.
  if (words >= SENTENCE_WORDS * sampled) return distinct > present / 5 ? "text" : "category";
  return present >= ROWS_TO_SEE_REPEATS && distinct > present / 2 ? "text" : "category";
}
