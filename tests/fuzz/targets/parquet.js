import { readdirSync } from "node:fs";
import { readTable } from "coppice/files";
import { fixture } from "../../support/workbooks.js";
import { mutateBytes } from "../mutate.js";

const SEEDS = readdirSync(new URL("../../fixtures/files", import.meta.url))
  .filter((name) => name.endsWith(".parquet"))
  .sort()
  .map(fixture);

export const generate = (dice) => dice.repeat(dice.pick(SEEDS), (bytes) => mutateBytes(bytes, dice));

export const open = (bytes) => readTable(bytes);

export { useFrame as use } from "../use-frame.js";
