import descriptions from "#option-descriptions";
import type { Option } from "../../core/options.js";
import { LEARNERS } from "../../trees/options/learners.js";
import { COMMANDS, type Command, type CommandName, hasFlag, LEARNER_FLAGS } from "./commands.js";
import { flagOf } from "./names.js";
import { canBeOff, isSwitch, PAIR_FORMS } from "./values.js";

const WIDTH = 80;
const OPERANDS = {
  FILE: "FILE is CSV, .xlsx, Parquet, JSON or JSON Lines.",
  MODEL: "MODEL is a file of coppice, XGBoost or LightGBM.",
};
const STANDARD_INPUT = "Give - for standard input.";

function wrap(text: string, indent = ""): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < WIDTH) lines[last] += ` ${word}`;
    else lines.push(indent + word);
  }
  return lines;
}

function placeholder(name: string, { expected, accepts }: Option): string {
  const forms = Array.from(expected.matchAll(/".+?"/g), ([choice]): string => JSON.parse(choice));
  if (/\bnumber\b/.test(expected)) forms.unshift("N");
  if (/\bfile\b/.test(expected)) forms.push("FILE");
  else if (/column's name/.test(expected)) return "COLUMN";
  else if (accepts("any text")) return "TEXT";
  else if (accepts(["any", "text"])) return "A,B,...";
  return PAIR_FORMS[name] ?? (forms.join("|") || "VALUE");
}

/** A description as the API has it, with flags for the options that it names. */
const withFlags = (text: string): string =>
  text.replace(/`(.*?)`/g, (whole, code: string) =>
    hasFlag(code) ? flagOf(code) : /^["-]/.test(code) ? code : whole,
  );

function learnersOf(name: string, option: Option): string {
  const all = Object.entries(LEARNERS);
  const learners = all.flatMap(([learner, { takes }]) => (name in takes ? learner : []));
  return LEARNER_FLAGS[name] === option && learners.length < all.length
    ? ` For ${learners.join(" and ")}.`
    : "";
}

function describeFlag([name, option]: [string, Option]): string[] {
  const flag = flagOf(name);
  const forms = [isSwitch(option) ? flag : `${flag} ${placeholder(name, option)}`];
  const [meaning, described] = (descriptions.get(option) ?? "").split(" @default ");
  // A switch that is off unless given has no use for its `--no-` form.
  if (canBeOff(option) && (option.default || described)) forms.push(flag.replace("--", "--no-"));
  const isPlain = typeof option.default === "string" || typeof option.default === "number";
  const byDefault = isPlain ? String(option.default) : described;
  const text = `${meaning}${learnersOf(name, option)}${byDefault ? ` Default: ${byDefault}.` : ""}`;
  return [`  ${forms.join(", ")}`, ...wrap(withFlags(text), "      ")];
}

export function commandHelp(name: CommandName): string[] {
  const { summary, operands, example, groups }: Command = COMMANDS[name];
  return [
    `Usage: coppice ${name} ${operands.join(" ")} [flags]`,
    "",
    ...wrap([summary, ...operands.map((operand) => OPERANDS[operand]), STANDARD_INPUT].join(" ")),
    "",
    `  coppice ${name} ${example}`,
    ...Object.entries(groups).flatMap(([heading, table]) => [
      "",
      `${heading}:`,
      ...Object.entries(table).flatMap(describeFlag),
    ]),
  ];
}

export const generalHelp = (): string[] => [
  "Usage: coppice COMMAND [flags]",
  "",
  ...Object.entries(COMMANDS).flatMap(([name, { summary, example }]) => [
    `  ${name.padEnd(10)}${summary}`,
    `${"".padEnd(14)}coppice ${name} ${example}`,
  ]),
  "",
  ...wrap([...Object.values(OPERANDS), STANDARD_INPUT].join(" ")),
  ...wrap("coppice COMMAND --help lists a command's flags, and coppice --version gives the version."),
  "The exit status is 1 for bad data, and 2 for bad usage.",
];
