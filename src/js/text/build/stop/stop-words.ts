import { EMOJI, fold } from "../../read/words.js";
import type { Language } from "../language.js";

/** Function words only. It leaves out "interest", "system", "fire" and "bill", which other lists have. */
const ENGLISH = `about above across after again against ago all almost along already also although always am among
an and another any anybody anyone anything anyway are aren't around as at be became because become becomes been
before behind being below beside besides between beyond both but by can can't cannot could couldn't did didn't do
does doesn't doing done don't dont during each either else enough etc even ever every everybody everyone
everything except few for from further get gets getting got had hadn't has hasn't have haven't having he hence her
here hereby herein hers herself him himself his how however if in indeed instead into is isn't it its itself just
least less let many may maybe me might more moreover most mostly much must my myself neither never nevertheless no
nobody none nor not nothing now of off often on once one ones only onto or other others otherwise ought our ours
ourselves out over own per perhaps quite rather really said same say says shall she should shouldn't since so some
somebody someone something sometimes still such than that the their theirs them themselves then there thereby
therefore therein thereof these they this those though through throughout thus till to too toward towards under
unless until up upon us very via was wasn't we were weren't what whatever when whenever where whereas whereby
wherever whether which while who whoever whom whose why will with within without won't would wouldn't yes yet you
your yours yourself yourselves ain't aren cant couldn didn didnt doesn doesnt don eg hadn hasn ie im isn isnt ive ll
re shouldn ve wasn wasnt weren wouldn`;

/**
 * What topics drop in any language: links, the "the" and "of" of English names, and the letters that are
 * mostly articles, initials or the ends of contractions. The others are more often names, as in "vitamin c".
 */
const NOISE = "http the of a h i l m n o p s t u w y";

/** Negations are kept in a table's text column, since they matter to a classifier. Topics drop them. */
const NEGATIONS = `no not nor never none nothing neither cannot without dont aren cant couldn didn didnt doesn doesnt don
hadn hasn isn isnt shouldn wasn wasnt weren wouldn nicht kein keine keinen nie ohne ne pas
sans jamais nunca sin ni não nem sem non mai senza niet geen inte ikke ej ei nie nem nu değil tidak không не нет ни
без δεν μη لا לא नहीं না ไม่ 不 没 没有 ない ません 안`;

const split = (list: string): string[] => fold(list).split(/\s+/);

/** `names` are spared: they are the words that the corpus writes in capitals. */
export async function stopWordsOf(
  languages: readonly Language[],
  keepNegations: boolean,
  names: ReadonlySet<string>,
): Promise<string[]> {
  const lists = await Promise.all(
    languages.map(async (language) =>
      language === "en" ? ENGLISH : (await import("./stop-lists.js")).stopList(language),
    ),
  );
  const negations = new Set(split(NEGATIONS));
  // A negation in capitals is only stressed.
  return split([...lists, ...(keepNegations ? [] : [NOISE])].join(" ")).filter((word) =>
    negations.has(word) || word.endsWith("n't") ? !keepNegations : !names.has(word),
  );
}

/**
 * Single letters, silent Thai ones, and the kana endings that are left when Japanese is split. A Han character
 * can be a word. From word rule 2 on, the stop list says which of the letters a to z are dropped.
 */
export const isLetterOrEnding = (word: string, version: number): boolean =>
  word.length <= 2 &&
  /^(?:(?![\p{sc=Han}\p{sc=Hang}]).|\p{sc=Hira}+|.\u0e4c)$/u.test(word) &&
  !(version > 1 && (/[a-z]/i.test(word) || isEmoji(word)));

const EMOJI_START = new RegExp(`^(?:${EMOJI})`, "u");
const isEmoji = (word: string): boolean => EMOJI_START.test(fold(word));

/** Whether a word is a number or punctuation. */
export const isNumber = (word: string): boolean => !/\p{L}/u.test(word) && !isEmoji(word);
