const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const SHOWN = 520;
/** The most text that is shown before the first of the topic's words. */
const LEAD = 120;

/** Matches whole words, except in scripts that are written without spaces. */
function patternOf(words: string[]): RegExp {
  const anyOf = (unspaced: boolean): string =>
    words
      .filter((word) => UNSPACED.test(word) === unspaced)
      .sort((a, b) => b.length - a.length)
      .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(" ", "\\s+"))
      .join("|") || "[]";
  return new RegExp(`((?<![\\p{L}\\p{N}])(?:${anyOf(false)})(?![\\p{L}\\p{N}])|${anyOf(true)})`, "giu");
}

/** Where the stretch with the most matches starts: at a sentence if one begins shortly before them, or else at a word. */
function densestStart(text: string, pattern: RegExp): number {
  const places = Array.from(text.matchAll(pattern), ({ index }) => index);
  let [best, most, first] = [0, 0, 0];
  places.forEach((place, last) => {
    while (place - places[first] > SHOWN - LEAD) first++;
    if (last - first >= most) [best, most] = [places[first], last - first + 1];
  });
  if (best <= LEAD) return 0;
  const lead = text.slice(best - LEAD, best);
  return (
    best - LEAD + (/^.*(?:[.!?]\s+|[。！？\n])/s.exec(lead) ?? /^\S*\s|^.*/s.exec(lead) ?? [""])[0].length
  );
}

/** Shows the passage of `text` that has the most of `words`, and highlights them. */
export function Marked({ text, words }: { text: string; words: string[] }) {
  const pattern = patternOf(words);
  const start = text.length > SHOWN ? densestStart(text, pattern) : 0;
  const cut = start + SHOWN < text.length;
  const stretch = text.slice(start, start + SHOWN);
  return (
    <p class="passage">
      {start > 0 && "… "}
      {(cut ? stretch.replace(/ \S{0,30}$|\p{Cs}$/u, "") : stretch)
        .split(pattern)
        .map((piece, at) => (at % 2 === 1 ? <mark key={at}>{piece}</mark> : piece))}
      {cut && " …"}
    </p>
  );
}
