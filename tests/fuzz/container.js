// Takes our own files apart and puts them together again with true lengths and a true checksum,
// so that a change reaches the code behind those checks.

import { crc32 } from "node:zlib";
import { mutateBytes, mutateJson, toJsonBytes } from "./mutate.js";

const HEADER_BYTES = 16;
const HEAD_WORDS = [
  ...["number", "category", "date", "text", "regression", "classification", "ranking"],
  ...["boosted", "forest", "gam", "topics", "xgboost", "lightgbm", "quantile", "poisson", "log"],
  ...[
    "categories",
    "vocabulary",
    "tokenizer",
    "classes",
    "optional",
    "imported",
    "target",
    "positive",
    "threshold",
  ],
  ...[
    "time",
    "spelling",
    "targetSpelling",
    "decimal",
    "missing",
    "months",
    "range",
    "parts",
    "width",
    "cellRules",
  ],
];

/** The header, and each section's tag and body. */
export function takeApart(bytes) {
  const file = Buffer.from(bytes);
  const sections = [];
  for (let at = HEADER_BYTES; at < file.length; ) {
    const end = at + 8 + file.readUInt32LE(at + 4);
    sections.push({ tag: file.toString("latin1", at, at + 4), body: file.subarray(at + 8, end) });
    at = end;
  }
  return { header: file.subarray(0, HEADER_BYTES), sections };
}

function mendChecksum(file) {
  if (file.length >= HEADER_BYTES) file.writeUInt32LE(crc32(file.subarray(HEADER_BYTES)), HEADER_BYTES - 4);
  return file;
}

export function putTogether({ header, sections }) {
  const parts = sections.flatMap(({ tag, body }) => {
    const prefix = Buffer.alloc(8, tag, "latin1");
    prefix.writeUInt32LE(body.length, 4);
    return [prefix, body];
  });
  return mendChecksum(Buffer.concat([header, ...parts]));
}

/** A changed copy of one of `files`. */
export function mutateFile(files, dice) {
  const file = dice.pick(files);
  if (dice.chance(0.04)) return mendChecksum(mutateBytes(file, dice));
  const { header, sections } = takeApart(file);
  const section = dice.pick(sections);
  if (dice.chance(0.06)) {
    // Each part is sound, but they disagree.
    const stranger = dice.pick(takeApart(dice.pick(files)).sections);
    Object.assign(sections.find(({ tag }) => tag === stranger.tag) ?? section, stranger);
  } else if (["HEAD", "DHED", "meta"].includes(section.tag) && dice.chance(0.9)) {
    const json = dice.repeat(JSON.parse(section.body), (value) => mutateJson(value, dice, HEAD_WORDS));
    section.body = toJsonBytes(json);
  } else {
    section.body = dice.repeat(section.body, (body) => mutateBytes(body, dice));
  }
  return putTogether({ header, sections });
}
