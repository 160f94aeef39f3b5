// Takes HTML and XML out of a text. No pattern reads past the next opening of its own kind, so the time is linear.

const ENTITY = /&(?:amp;){0,2}(#\w{1,7}|[a-z]\w{1,7});/gi;

/** Any other entity stands for punctuation or a symbol, and so for a gap between words. */
const CHARACTERS: Record<string, string | undefined> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  apos: "'",
  rsquo: "'",
  shy: "",
  szlig: "ß",
  aelig: "æ",
  oelig: "œ",
  oslash: "ø",
};

/** The name of an accented letter is the letter and then one of these. `MARKS` has them in the same order. */
const ACCENTS = ["grave", "acute", "circ", "tilde", "uml", "ring", "caron", "cedil"];
const MARKS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327";

function decode(_: string, name: string): string {
  const code = Number(name.replace("#", "0"));
  const mark = MARKS[ACCENTS.indexOf(name.slice(1))];
  return (
    CHARACTERS[name.toLowerCase()] ??
    (code < 0x110000 ? String.fromCodePoint(code) : mark ? name[0] + mark : " ")
  );
}

/** Comments, scripts, styles and declarations, whose contents are no part of the text. */
const HIDDEN = /<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1).)*?<\/\1>|<[!?]\w[^<>]*>/gis;
/** The attributes must hold a value, so that `a<b and c>d` is no tag. */
const TAG = /<(\/?[a-z][\w:-]*)(?:\s*\/?|\s(?=[\w-]+=|[^<>]*\w=["'])[^<>]*)>/gi;
/** Elements that are often left open. */
const COMMON_TAG = /^(?:[abipu]|[bh]r|h\d|li|[ou]l|t[dhr]|em|div|span|strong|html|body|[BH]R|P|LI)$/;

/** Entities are decoded first, since feeds often escape their tags. */
export function withoutMarkup(source: string): string {
  const text = source.includes("&") ? source.replace(ENTITY, decode) : source;
  if (!text.includes("<")) return text;
  const closers = new Set(text.match(/<\/[\w:-]+/g));
  // A bare name such as that in `List<String>` is a word, unless the text also closes it.
  return text
    .replace(HIDDEN, "\n")
    .replace(TAG, (tag, name) =>
      /[/=]/.test(tag) || COMMON_TAG.test(name) || closers.has(`</${name}`) ? "\n" : tag,
    );
}
