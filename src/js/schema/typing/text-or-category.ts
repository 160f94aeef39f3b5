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
/** This many phrases stay text however large the table is, since some of them will always be rare. */
const MANY_PHRASES = 256;
/** From this many, they are text until each has had rows enough to be learned as a level. */
const FEW_PHRASES = 48;
const ROWS_TO_LEARN_LEVEL = 20;

function wordCount(value: string): number {
  const start = value.slice(0, SAMPLED_CHARACTERS);
  const unspaced = start.match(UNSPACED)?.length ?? 0;
  return Math.max(start.match(WORD)?.length ?? 0, Math.floor(unspaced / UNSPACED_LETTERS_PER_WORD));
}

/** Whether most values are put together from words that other values have too, as job titles are. */
function areComposed(values: string[]): boolean {
  const wordLists = values.map((value) => {
    const start = value.slice(0, SAMPLED_CHARACTERS).toLowerCase();
    const words: string[] = start.replace(UNSPACED, " ").match(WORD) ?? [];
    const characters = start.match(UNSPACED) ?? [];
    return new Set(words.concat(characters));
  });
  const uses = new Map<string, number>();
  for (const words of wordLists) for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);
  const composed = wordLists.filter(
    (words) => [...words].filter((word) => (uses.get(word) as number) > 1).length > 1,
  );
  return composed.length * 2 > values.length;
}

/**
 * Strings of several words are text if they seldom repeat, or are many and share their words; the rest are
 * categories. `values` are a column's `distinct` different strings in order of first appearance (at least the first
 * 1,000), and `present` is the number of its cells that are not missing.
 */
export function textOrCategory(values: string[], distinct: number, present: number): "text" | "category" {
  const sample = values.slice(0, SAMPLED_VALUES);
  const counts = sample.map(wordCount);
  const areMany =
    distinct >= MANY_PHRASES || (distinct >= FEW_PHRASES && distinct * ROWS_TO_LEARN_LEVEL > present);
  if (counts.filter((count) => count > 1).length * 2 <= sample.length) return "category";
  if (areMany && areComposed(sample)) return "text";
  // Free answers repeat a stock reply ("no comment") often, so sentences need fewer distinct values than
  // names do.
  if (counts.reduce((sum, count) => sum + count, 0) >= SENTENCE_WORDS * sample.length)
    return distinct > present / 5 ? "text" : "category";
  return present >= ROWS_TO_SEE_REPEATS && distinct > present / 2 ? "text" : "category";
}
