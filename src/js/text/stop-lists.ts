/// <reference path="./stopword.d.ts" />
// Loaded only for text that is not English.
import * as lists from "stopword";
import type { Language } from "./language.js";

/** A list of the `stopword` package, the function words that it lacks, and the content words that it has. */
type Source = [list: readonly string[], add?: string, remove?: string];

const SOURCES: Record<Exclude<Language, "en">, Source> = {
  es: [lists.spa],
  fr: [lists.fra],
  de: [lists.deu],
  pt: [lists.por],
  it: [lists.ita],
  nl: [lists.nld],
  sv: [lists.swe],
  da: [lists.dan],
  no: [lists.nob],
  fi: [lists.fin],
  pl: [lists.pol],
  cs: [lists.ces],
  hu: [lists.hun],
  ro: [lists.ron],
  tr: [lists.tur],
  id: [lists.ind],
  vi: [lists.vie],
  ru: [lists.rus],
  uk: [lists.ukr],
  bg: [lists.bul],
  el: [lists.ell],
  ar: [lists.ara],
  fa: [lists.fas],
  he: [lists.heb],
  hi: [lists.hin],
  bn: [lists.ben],
  th: [lists.tha],
  zh: [lists.zho],
  ja: [lists.jpn],
  ko: [lists.kor],
};

/** The words, separated by white space. */
export function stopList(language: Exclude<Language, "en">): string {
  const [list, add = "", remove = ""] = SOURCES[language];
  const content = new Set(remove.split(/\s+/));
  // An entry of several words would otherwise stop each of them.
  const kept = list.filter((word) => !content.has(word) && !/\s/.test(word));
  return `${kept.join(" ")} ${add}`.trim();
}
