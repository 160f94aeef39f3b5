// What every kind of model shares: its file, its metadata and `save`.

import { CoppiceError } from "../core/errors.js";
import { MAX_METADATA_DEPTH } from "../core/limits.js";
import { checkOptions, type OptionsOf, option, rule } from "../core/options.js";
import type { Report } from "../core/types.js";
import { ask, askForBytes } from "./predictor.js";

export interface ModelFile {
  kind: "trees" | "topics";
  /** Parsed JSON. When it comes from a file, nothing has checked its shape yet. */
  head: unknown;
  /** The section that the engine reads. */
  body: Uint8Array;
  /** The caller's metadata, as JSON text. */
  metadata?: string;
  /** The format that `head` is in, if it comes from a file. */
  version?: number;
  /** The bodies of further sections, by their tags in `FURTHER_TAGS`. */
  sections?: Record<string, Uint8Array>;
}

const BODY_TAGS = { trees: "TREE", topics: "TOPI" };
/**
 * The tags of the sections that only some models have. One that starts with a capital is required: a release that
 * does not know it refuses the file. Any other is skipped.
 */
const FURTHER_TAGS = ["intv", "TEXT"];
const TAGS = ["HEAD", BODY_TAGS.trees, BODY_TAGS.topics, "meta", ...FURTHER_TAGS];

const encode = (text = ""): Uint8Array => new TextEncoder().encode(text);

/** The format version of a file that the engine has accepted. */
export const versionOf = (file: Uint8Array): number => file[8];

/** Checks one fact about a file's head. */
export function checkFile(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new CoppiceError("INVALID_MODEL", `The model cannot be used: ${problem}.`);
}

/** Parses the JSON of a saved file. Its depth is limited, since saving it again could overflow the stack. */
export function parseJson(text: string): unknown {
  if (nestsTooDeep(text)) {
    throw new CoppiceError("LIMIT_EXCEEDED", `The file nests deeper than ${MAX_METADATA_DEPTH} levels.`);
  }
  try {
    return JSON.parse(text);
  } catch {
    checkFile(false, "its JSON is malformed");
  }
}

/** `loadPredictor` must have finished. The result shares no memory with `bytes`. */
export function readFile(bytes: Uint8Array): ModelFile {
  const ranges = ask("read_file", [], [bytes, encode(TAGS.join(""))]);
  const [head, trees, topics, metadata, ...further] = ranges.map(({ start, end }) =>
    bytes.subarray(start, end),
  );
  checkFile(trees.length > 0 !== topics.length > 0, "it must hold either trees or topics");
  const decoder = new TextDecoder();
  const sections = further.flatMap((body, at) =>
    body.length > 0 ? [[FURTHER_TAGS[at], new Uint8Array(body)]] : [],
  );
  return {
    kind: trees.length > 0 ? "trees" : "topics",
    version: versionOf(bytes),
    head: parseJson(decoder.decode(head)),
    body: new Uint8Array(trees.length > 0 ? trees : topics),
    metadata: decoder.decode(metadata) || undefined,
    sections: Object.fromEntries(sections),
  };
}

function writeFile({ kind, head, body, metadata, sections }: ModelFile): Uint8Array<ArrayBuffer> {
  const all = {
    HEAD: encode(JSON.stringify(head)),
    [BODY_TAGS[kind]]: body,
    ...sections,
    meta: encode(metadata),
  };
  return new Uint8Array(
    askForBytes("write_file", [], [encode(Object.keys(all).join("")), ...Object.values(all)]),
  );
}

function nestsTooDeep(json: string): boolean {
  let [depth, inString] = [0, false];
  for (let i = 0; i < json.length && depth <= MAX_METADATA_DEPTH; i++) {
    const character = json[i];
    if (character === "\\") i++;
    else if (character === '"') inString = !inString;
    else if (!inString && "[{".includes(character)) depth++;
    else if (!inString && "]}".includes(character)) depth--;
  }
  return depth > MAX_METADATA_DEPTH;
}

const someJson = rule(
  `JSON data up to ${MAX_METADATA_DEPTH} levels deep, with no cycle or bigint`,
  (value) => {
    try {
      const json = JSON.stringify(value);
      return json !== undefined && !nestsTooDeep(json);
    } catch {
      return false;
    }
  },
);

export const SAVE_OPTIONS = {
  /**
   * Your own JSON, which the loaded model has as `metadata`.
   * @default the metadata that the model was loaded with
   */
  metadata: option(someJson),
};

export interface Model {
  readonly report?: Report;
  /** The caller's own JSON, as given to `save`. */
  readonly metadata: unknown;
  save(options?: OptionsOf<typeof SAVE_OPTIONS>): Uint8Array<ArrayBuffer>;
}

/** The members of `Model`, to spread into a model of any kind. */
export function modelMembers(file: ModelFile, report?: Report): Model {
  return {
    ...(report && { report }),
    metadata: file.metadata && parseJson(file.metadata),
    save(options) {
      checkOptions("save", options, SAVE_OPTIONS);
      return writeFile({ ...file, metadata: JSON.stringify(options?.metadata) ?? file.metadata });
    },
  };
}
