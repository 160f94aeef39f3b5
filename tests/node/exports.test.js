import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const captures = (text, pattern) => Array.from(text.matchAll(pattern), ([, captured]) => captured);
const sorted = (names) => [...new Set(names)].sort();

const { exports } = JSON.parse(read("package.json"));
const entries = Object.keys(exports).filter((path) => exports[path].types);
const sections = new Map(
  read("docs/api.md")
    .split(/^## /m)
    .slice(1)
    .map((section) => [section.split("\n", 1)[0], section]),
);

function documented(entry) {
  const text = sections.get(entry) + (entry === "coppice" ? sections.get("coppice/predict") : "");
  const inTables = captures(text, /^\| (`.*?) \|/gm).flatMap((cell) => captures(cell, /`(\w+)`/g));
  return {
    values: captures(text, /^(?:function|class) (\w+)/gm),
    types: [...captures(text, /^interface (\w+)/gm), ...inTables],
  };
}

/** An entry's declarations only pass names on. */
function declared(path) {
  const text = read(path);
  const listed = captures(text, /^export (?:type )?\{(.*?)\}/gms).flatMap((list) =>
    captures(list, /(\w+)\s*(?:,|$)/g),
  );
  const passedOn = captures(text, /^export \* from "\.\/(.*)\.js"/gm);
  return [...listed, ...passedOn.flatMap((name) => declared(`dist/types/entries/${name}.d.ts`))];
}

test("no binary names a folder of the machine that built it", () => {
  for (const name of ["predict", "train", "train-threads", "topics", "topics-threads"]) {
    const paths = read(`dist/assets/${name}.wasm`).match(/\/(\.cargo|\.rustup|rustlib|registry)\/[!-~]*/g);
    assert.equal(paths, null, name);
  }
});

for (const path of entries) {
  const entry = `coppice${path.slice(1)}`;
  test(`${entry} exports exactly what the API reference lists`, async () => {
    const { values, types } = documented(entry);
    assert.deepEqual(Object.keys(await import(entry)), sorted(values));
    assert.deepEqual(sorted(declared(exports[path].types)), sorted([...values, ...types]));
  });
}
