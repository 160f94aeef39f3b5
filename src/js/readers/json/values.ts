// Cuts JSON text into its rows, so that a file of any length is parsed one row at a time.

import { CoppiceError, show } from "../../core/errors.js";
import { MAX_FILE_ROW_LENGTH } from "../../core/limits.js";
import { checkDepth } from "../table/limits.js";

/** An object or an array, and the line on which it starts. */
export interface JsonValue {
  value: object;
  line: number;
}

/** Stands before a key of digits, which an object would otherwise move to its front. Tidying a name removes it. */
const KEY_GUARD = "\\u0000";

const [QUOTE, BACKSLASH, NEWLINE] = [...'"\\\n'].map((character) => character.charCodeAt(0));
const [OPEN_ARRAY, OPEN_OBJECT, CLOSE_ARRAY, CLOSE_OBJECT] = [..."[{]}"].map((mark) => mark.charCodeAt(0));
const NEEDS_CARE = /\d{16}|NaN|Infinity|"\d+"\s*:/;
const TOKENS = /\\.|"(?:\d+"\s*:)?|NaN|Infinity|-?\d[\d.eE+-]*/g;

export const invalid = (line: number, problem: string): CoppiceError =>
  new CoppiceError("INVALID_DATA", `The JSON on line ${line} ${problem}.`);

/** Rewrites what `JSON.parse` would round, reorder or refuse: long integers, keys of digits, and Python's NaN. */
function prepare(text: string): string {
  let isInString = false;
  return text.replace(TOKENS, (token) => {
    if (token === '"') isInString = !isInString;
    if (token === '"' || isInString) return token;
    if (token[0] === '"') return `"${KEY_GUARD}${token.slice(1)}`;
    if (token === "NaN") return "null";
    if (token === "Infinity") return "1e999";
    return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  });
}

function parse(text: string, line: number): object {
  try {
    return JSON.parse(NEEDS_CARE.test(text) ? prepare(text) : text);
  } catch (error) {
    throw invalid(line, `is not valid (${(error as Error).message})`);
  }
}

/** Finds the items of one array of objects or arrays, or such values that follow each other, as in JSON Lines. */
export class ValueReader {
  #place: "before" | "among" | "after";
  #line = 1;
  #depth = 0;
  #isInString = false;
  #isEscaped = false;
  /** Between values, a comment or a Markdown fence runs to the end of its line. */
  #isInComment = false;
  /** The start of a value that the pieces so far leave unfinished, and its line. */
  #pending = "";
  #firstLine = 1;

  /** `isArray` says that the values are inside one array. */
  constructor(private readonly isArray: boolean) {
    this.#place = isArray ? "before" : "among";
  }

  push(text: string): JsonValue[] {
    const values: JsonValue[] = [];
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === NEWLINE) {
        this.#line++;
        this.#isInComment = false;
      } else if (this.#isInString) {
        this.#isInString = this.#isEscaped || code !== QUOTE;
        this.#isEscaped = !this.#isEscaped && code === BACKSLASH;
      } else if (this.#depth === 0) {
        if (this.#opensValue(text[at])) start = at;
      } else if (code === QUOTE) this.#isInString = true;
      else if (code === OPEN_ARRAY || code === OPEN_OBJECT) checkDepth(++this.#depth);
      else if ((code === CLOSE_ARRAY || code === CLOSE_OBJECT) && --this.#depth === 0) {
        const line = this.#firstLine;
        values.push({ value: parse(this.#pending + text.slice(start, at + 1), line), line });
        this.#pending = "";
      }
    }
    if (this.#depth > 0) this.#pending += text.slice(start);
    if (this.#pending.length > MAX_FILE_ROW_LENGTH) {
      const message = `The JSON value on line ${this.#firstLine} is longer than the limit of ${MAX_FILE_ROW_LENGTH} characters. Save a large table as an array of rows, or as JSON Lines.`;
      throw new CoppiceError("LIMIT_EXCEEDED", message);
    }
    return values;
  }

  end(): void {
    if (this.#depth > 0)
      throw invalid(this.#firstLine, "is never closed: the file is cut off, or lacks a bracket or a quote");
    if (this.isArray && this.#place !== "after")
      throw invalid(this.#firstLine, "is the last of an array that is cut off");
  }

  /** Takes a character between values. */
  #opensValue(character: string): boolean {
    this.#isInComment ||= "/#`".includes(character);
    if (this.#isInComment || character === "," || character.trim() === "") return false;
    if (this.#place === "before") this.#place = "among";
    else if (this.#place === "after") throw invalid(this.#line, "follows the end of the array of rows");
    else if (this.isArray && character === "]") this.#place = "after";
    else if (character === "{" || character === "[") [this.#depth, this.#firstLine] = [1, this.#line];
    else
      throw invalid(
        this.#line,
        `has ${show(character)} where a row should start: each is an object or an array`,
      );
    return this.#depth > 0;
  }
}
