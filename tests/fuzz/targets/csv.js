import assert from "node:assert/strict";
import { readCsv } from "coppice/csv";
import { mutateBytes, mutateText } from "../mutate.js";
import { unlessRefused } from "../verdict.js";

const SEEDS = [
  'id,price,share,day,note,paid\n02134,"$1,234.50",12%,2024-03-04,"late, and ""cold""",TRUE\n' +
    '10001,(3),0.5%,2024-12-31T10:00:00Z,"two\nlines",false\n94110,NA,,2023-01-15,all was well,true\n',
  "\ufeffsep=;\r\nUmsatz 2024;;\r\n\r\nOrt;Betrag;Datum\r\nKöln;1.234,50;31.01.2024\r\n köln;7,5;01.02.2024\r\nUlm;-;13.03.2024\r\n",
  "a\ta\t\t__proto__\n1\t1e3\tYes\t3/14/2024 1:30 PM\n2\t?\t yes\t12/1/2024 9:00 AM\n3\t-0.5\tNo\t\n",
  'at,when,boxes,size,ok\n17:05,3. März 24,"1,2",<0.5,WAHR\n9:30 am,1. Mai 55,2,1.5 kg,FALSCH\n0:00,9. Mai 24,"2,3",POA,WAHR\n',
  'Id,Pets?,,Why?\n,Cat,Dog,Response\n1,Cat,,"the \\"red\\" one"\n2,,Dog\n3,Cat,Dog,soft\n\nSource: a survey\n',
  '"x","y"\n"a",1,2\n"b",3,4\n',
  "1,2,3\n4,5,6\n7,8,9\n",
];
const WORDS = [
  ...["NA", "N/A", "1,5", "1.000", "12..5", "1e400", "€5", "(5", "5%%", "007", "9007199254740993", "sep=|"],
  ...["2024-02-30", "03/04/2024", "31.12.99", "Jan 5, 2024", "0000-00-00", "2024-01-01T25:61", "TRUE"],
  ...[
    "POA",
    "<5",
    "V45.81",
    "17:05",
    "3. März 2024",
    "1.10",
    "1,2,3",
    "2024-03-05T09:10-08:00",
    "WAHR",
    "20240601",
  ],
];
const OPTIONS = [
  { header: false },
  { decimal: "," },
  { dateOrder: "dmy" },
  { keepCase: true },
  { missing: ["NA", "7,5", "-3"] },
  { delimiter: ";" },
  { escape: "\\" },
];

export function generate(dice) {
  const text = dice.repeat(dice.pick(SEEDS), (some) => mutateText(some, dice, WORDS));
  return dice.chance(0.05) ? mutateBytes(Buffer.from(text), dice) : Buffer.from(text);
}

/** The same bytes in small pieces must give the same table. */
export async function open(bytes, dice) {
  const options = dice.chance(0.3) ? dice.pick(OPTIONS) : {};
  const frame = await readCsv(bytes, options);
  const size = 1 + dice.below(Math.max(40, bytes.length / 8));
  const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  const streamed = await unlessRefused(() => readCsv(ReadableStream.from(pieces), options));
  assert.deepEqual([...(streamed ?? [])], [...frame]);
  return frame;
}

export { useFrame as use } from "../use-frame.js";
