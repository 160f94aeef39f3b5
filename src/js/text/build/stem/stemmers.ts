// Snowball stemmers, which are loaded when they are needed.

import { CoppiceError } from "../../../core/errors.js";
import type { Warning } from "../../../core/types.js";
import type { Language } from "../language.js";

export type Stemmer = (word: string) => string;

// biome-ignore format: a line for each language would say no more
const STEMMED = [
  "en", "es", "fr", "de", "pt", "it", "nl", "sv", "da", "no", "fi", "hu", "ro", "tr", "id", "ru", "uk", "bg", "el",
  "ar", "hi",
] as const satisfies Language[];

const hasStemmer = (language: Language): language is (typeof STEMMED)[number] =>
  STEMMED.some((stemmed) => stemmed === language);

/** The stemmers of those of the languages that have one, in the same order. */
export async function loadStemmers(languages: readonly Language[]): Promise<Map<string, Stemmer>> {
  const stemmers = new Map<string, Stemmer>();
  for (const language of languages.filter(hasStemmer)) {
    const stemmer =
      language === "en"
        ? (await import("./stemmer-english.js")).stem
        : (await import("./stemmer-others.js")).STEMMERS[language];
    stemmers.set(language, stemmer);
  }
  return stemmers;
}

/** Warns of languages that have no stemmer. If none has one and stems are `required`, that is an error. */
export function checkStemmers(languages: readonly Language[], required: boolean): Warning[] {
  const lacking = languages.filter((language) => !hasStemmer(language));
  if (lacking.length === 0 && languages.length > 0) return [];
  const cause =
    lacking.length > 0
      ? `text.stem has no stemmer for ${lacking.join(", ")}`
      : "text.stem cannot tell the language of the text";
  if (required && lacking.length === languages.length) {
    const remedy = `Leave it out, or set text.language to one of ${STEMMED.join(", ")}`;
    throw new CoppiceError("INVALID_OPTION", `${cause}. ${remedy}.`, { option: "text" });
  }
  return [{ code: "NO_STEMMER", message: `${cause}, so those words stay as they are written.` }];
}
