// Columns as people write them, and cells in many spellings to predict from.

import { generate, pick } from "../tables.js";
import { columnModel } from "./models.js";

const two = (number) => String(number).padStart(2, "0");
const whole = (random, below) => Math.floor(random() * below);
const amount = (random) => Math.round(random() * 300_000 - 20_000) / 100;
const moment = (random) => new Date(Date.UTC(1965, 0) + whole(random, 2.2e9) * 1000);
const isoDay = (random) => moment(random).toISOString().slice(0, 10);
const clock = (random) => `${two(whole(random, 24))}:${two(whole(random, 60))}`;
const inLocale = (random, locale) => amount(random).toLocaleString(locale, { minimumFractionDigits: 2 });
const dayIn = (random, locale, options) =>
  moment(random).toLocaleDateString(locale, { timeZone: "UTC", ...options });
const zoned = (random) =>
  `${isoDay(random)}T${clock(random)}:07${pick(random, ["-08:00", "+05:30", "Z", "-0330", "+02"])}`;
const TOWNS = ["Paris", "München", "São Paulo", "Москва", "None", "na", "007", "1.10", "1.1"];
const WORDS = "late parcel refund broken great C++ e-mail 🙂 東京 naïve running runs the".split(" ");
const sentence = (random) => Array.from({ length: 6 }, () => pick(random, WORDS)).join(" ");

const COLUMNS = {
  "plain numbers": [amount],
  "numbers with a decimal comma": [(random) => inLocale(random, "de")],
  "dollars with a few words": [(random, row) => (row === 7 ? "POA" : `$${inLocale(random, "en")}`)],
  "numbers with a marker": [
    (random, row) => (row % 9 ? amount(random) : -999),
    { read: { missing: ["-999", "gone"] } },
  ],
  "per cents and bounds": [(random, row) => `${row % 20 ? "" : "<"}${whole(random, 90)}%`],
  days: [isoDay],
  "days written day first": [(random) => dayIn(random, "en-GB", { dateStyle: "short" })],
  "days with German months": [(random) => dayIn(random, "de", { dateStyle: "long" })],
  "serial days": [(random) => 30_000 + whole(random, 15_000), { read: { types: { x: "date" } } }],
  "moments with zones": [zoned],
  "times of day": [clock],
  levels: [(random) => pick(random, [...TOWNS, "NA"])],
  "levels that are numbers": [(random) => whole(random, 70) / 2, { types: { x: "category" } }],
  "ids with thousands marks": [
    (random) => `${1 + whole(random, 8)}.00${whole(random, 3)},0`,
    { types: { x: "category" } },
  ],
  booleans: [(random) => pick(random, ["WAHR", "FALSCH", "WAHR", ""])],
  text: [sentence, { types: { x: "text" }, text: { stem: true } }],
};

/** `{ name, model, own }` for each column, where `own` are its training cells as text. */
export async function spellingModels() {
  const models = [];
  for (const [name, [make, options]] of Object.entries(COLUMNS)) {
    const own = generate(120, make).map(String);
    models.push({ name, own, model: await columnModel(own, options) });
  }
  return models;
}

const MISSING = [
  "",
  " ",
  "NA",
  "n/a",
  "N/a",
  "NaN",
  "null",
  "\\N",
  "?",
  "-",
  "#N/A",
  "#DIV/0!",
  "gone",
  "-999",
  "-999.0",
];
const ODD = [
  "POA",
  "12..5",
  "1,234",
  "1.234",
  "1e3",
  "1,",
  "+.5",
  "-",
  "1e",
  "--1",
  "∞",
  "+inf",
  "TRUE",
  "false",
  "wahr",
];

const TEXTS = [
  (random) => String(amount(random)),
  (random) => String(amount(random)).replace(".", ","),
  (random) => inLocale(random, pick(random, ["en", "de", "fr", "en-IN"])),
  (random) =>
    pick(random, ["$", "<", "(", "€ ", ""]) + whole(random, 90) + pick(random, ["", "%", ")", " kg", ".0"]),
  isoDay,
  zoned,
  (random) => isoDay(random).replaceAll("-", pick(random, ["", "/"])),
  (random) =>
    moment(random)
      .toISOString()
      .replace("T", " ")
      .slice(0, pick(random, [7, 13, 16, 19, 21, 23, 24])),
  (random) => `${isoDay(random)} ${clock(random)}:59.9${whole(random, 1e5)}`,
  (random) =>
    dayIn(random, pick(random, ["en-US", "en-GB", "de", "ja"]), {
      dateStyle: pick(random, ["short", "long"]),
    }),
  (random) =>
    pick(random, [
      "2024-02-29",
      "2023-02-29",
      "2023-12-31 24:00",
      "9:05",
      "9:05 PM",
      "23:59:59.5",
      "08:30+02",
    ]),
  clock,
  (random) => `<p>${sentence(random)}</p> &amp; www.example.org`,
  (random) => pick(random, MISSING),
  (random) => pick(random, ODD),
];

const CHANGES = [
  (text) => text,
  (text) => text,
  (text) => ` ${text}\t`,
  (text) => `${text}\u00a0`,
  (text) => text.toUpperCase(),
  (text) => text.toLowerCase(),
  (text) => text.normalize("NFD"),
];

/** A text: one of the column's `own`, or any other, and perhaps respelt. */
export const anyText = (random, own) =>
  pick(random, CHANGES)(random() < 0.35 ? pick(random, own) : pick(random, TEXTS)(random));

export const anyNumber = (random) =>
  pick(random, [
    amount(random),
    whole(random, 70) / 2,
    -999,
    7,
    1.1,
    Number.NaN,
    +moment(random),
    20_240_601,
    40_000.25,
  ]);

const OTHERS = [
  anyNumber,
  moment,
  (random) => pick(random, [true, false, null, undefined, 12n, {}, new Date(2020, 4, 17)]),
];

export const anyCell = (random, own) =>
  random() < 0.7 ? anyText(random, own) : pick(random, OTHERS)(random);
