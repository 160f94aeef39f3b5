// Small inputs that between them use every kind of column, so that the files made from them use every part of
// the formats.

import { readdirSync, readFileSync } from "node:fs";
import { Dice } from "./dice.js";

const WORDS = "red green blue fox turtle heron slow quick river stone 東京 京都".split(" ");

export function documents(count) {
  const dice = new Dice(1);
  const word = (half) => WORDS[half * 6 + dice.below(6)];
  return Array.from({ length: count }, (_, at) => Array.from({ length: 8 }, () => word(at % 2)).join(" "));
}

/** A table and its options for each task. */
export function tasks(rows) {
  const dice = new Dice(2);
  const column = (cell) => Array.from({ length: rows }, (_, row) => cell(row));
  const table = {
    size: column(() => (dice.chance(0.1) ? null : dice.below(1000) / 10)),
    colour: column(() => dice.pick(["red", "green", "blue", "grey", "pink", null])),
    day: column(() => new Date(1.7e12 + dice.below(40) * 9e7)),
    note: documents(rows),
    rare: column(() => (dice.chance(0.1) ? 1 + dice.below(5) : 0)),
    sorted: column((row) => Math.floor(row / 30)),
    late: column((row) => (row < rows * 0.7 ? row % 2 : row)),
  };
  const amount = column((row) => (table.size[row] ?? 0) / 40 + +(table.colour[row] === "red") + (row % 2));
  const shared = { types: { note: "text" } };
  return {
    table,
    regression: { ...shared, target: amount, weight: column(() => 0.5 + dice.fraction()) },
    binary: { ...shared, target: amount.map((value) => value > 2) },
    multiclass: { ...shared, target: amount.map((value) => "abc"[Math.floor(value) % 3]) },
    ranking: { ...shared, target: amount.map(Math.floor), group: column((row) => row % 12) },
  };
}

/** The files in samples/ that end in `extension`. */
export function samples(extension) {
  const folder = new URL("samples/", import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith(extension));
  return names.sort().map((name) => readFileSync(new URL(name, folder)));
}
