import { readTable } from "coppice/files";
import { fixture, partsOf, zip } from "../../support/workbooks.js";
import { mutateBytes, mutateText } from "../mutate.js";

/** Each has only the parts that are read, with a line for each tag, and few rows. */
const SEEDS = ["cells.xlsx", "orders.xlsx", "orders-1904.xlsx"].map((name) =>
  Object.entries(partsOf(fixture(name)))
    .filter(([part]) => !/theme|docProps|Content_Types/.test(part))
    .map(([part, xml]) => [
      part,
      xml.replace(/<row r="(?:9|[1-3]\d)".*?<\/row>/g, "").replace(/(?=<(?!\/|[vtf]\b))/g, "\n"),
    ]),
);
const WORDS = [
  ...["s", "b", "e", "d", "str", "inlineStr", "A1", "XFD1048576", "A1:B9999999", "../..", "hidden", "rId1"],
  ...["&#x110000;", "_xD800_", "<![CDATA[", "<!--", "<row>", "<c><f>SUM(A1:A2)</f></c>", "[h]:mm", "00000"],
];

/** A checksum guards each part, so most changes are made before it is packed. */
export function generate(dice) {
  const seed = dice.pick(SEEDS);
  const pack = (parts) => zip(Object.fromEntries(parts), dice.below(2));
  if (dice.chance(0.2)) return dice.repeat(pack(seed), (bytes) => mutateBytes(bytes, dice));
  const sheets = seed.filter(([name]) => name.includes("worksheets"));
  const [name, xml] = dice.pick(dice.chance(0.5) ? sheets : seed);
  return pack([...seed, [name, dice.repeat(xml, (text) => mutateText(text, dice, WORDS))]]);
}

export const open = (bytes, dice) => readTable(bytes, dice.chance(0.1) ? { sheet: 1 + dice.below(3) } : {});

export { useFrame as use } from "../use-frame.js";
