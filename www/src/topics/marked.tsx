const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const SHOWN = 520;
const LEAD = 120;

function patternOf(word: string): string {
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(" ", "\\s+");
  return UNSPACED.test(word) ? literal : `(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`;
}

/** A stretch of `text` from near the first of `words`, with them marked. */
export function Marked({ text, words }: { text: string; words: string[] }) {
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  const pattern = new RegExp(`(${longestFirst.map(patternOf).join("|") || "$^"})`, "iu");
  const first = text.length > SHOWN ? text.search(pattern) : 0;
  const start = first > LEAD ? Math.max(first - 2 * LEAD, text.lastIndexOf(" ", first - LEAD) + 1) : 0;
  const cut = start + SHOWN < text.length;
  const stretch = text.slice(start, start + SHOWN);
  return (
    <p class="passage">
      {start > 0 && "… "}
      {(cut ? stretch.replace(/ \S{0,30}$/, "") : stretch)
        .split(pattern)
        .map((piece, at) => (at % 2 === 1 ? <mark key={at}>{piece}</mark> : piece))}
      {cut && " …"}
    </p>
  );
}
