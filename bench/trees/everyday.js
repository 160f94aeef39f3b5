// Tables as web developers hold them: with integer ids, postcodes, streets, dates and skewed prices.

import { parseSplit, readText } from "../data.js";
import { fromColumns } from "./problem.js";

/**
 * Each table of the reference data's `everyday` folder, with the test losses that are recorded there for the
 * peers. The peers were told which integer columns are ids, and coppice is not.
 */
export function* everydayTables() {
  /** @type {Record<string, Record<string, number>>} */
  const recorded = JSON.parse(readText("everyday/reference.json")).tables;
  for (const [name, losses] of Object.entries(recorded)) {
    const [train, test] = ["train", "test"].map((part) => readText(`everyday/${name}.${part}.csv.gz`));
    yield { name, problem: fromColumns(parseSplit(train, test)), losses };
  }
}
