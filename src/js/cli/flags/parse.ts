import { parseArgs } from "node:util";
import { show } from "../../core/errors.js";
import { type Option, type OptionsOf, type OptionTable, suggestion } from "../../core/options.js";
import { refuseUsage } from "../failure.js";
import { COMMANDS, type CommandName, flagsOf } from "./commands.js";
import { flagOf } from "./names.js";
import { canBeOff, isSwitch, merge, PAIR_FORMS, readValue } from "./values.js";

/** The values of the flags that were given, by their options' names. */
export type Values = Record<string, unknown>;

export interface Arguments {
  operands: string[];
  values: Values;
}

interface Flag {
  name: string;
  option: Option;
  /** What the flag means without a value, if it takes none. */
  implies?: boolean;
}

const SHORT_FLAGS: Record<string, string | undefined> = { help: "h", out: "o", quiet: "q" };

/** The values that belong to one table of options. They have passed its rules. */
export const pick = <Table extends OptionTable>(values: Values, table: Table) =>
  Object.fromEntries(
    Object.entries(values).filter(([name]) => Object.hasOwn(table, name)),
  ) as OptionsOf<Table>;

/** Refuses the flags of `table` that were given. `reason` continues a sentence whose subject is the flag. */
export function refuseGiven(values: Values, table: OptionTable, reason: string): void {
  const [name] = Object.keys(pick(values, table));
  if (name) refuseUsage(`${flagOf(name)} ${reason}.`);
}

function listFlags(table: OptionTable): Map<string, Flag> {
  const flags = new Map<string, Flag>();
  for (const [name, option] of Object.entries(table)) {
    const long = flagOf(name).slice(2);
    flags.set(long, { name, option, implies: isSwitch(option) || undefined });
    if (canBeOff(option)) flags.set(`no-${long}`, { name, option, implies: false });
  }
  return flags;
}

function refuseUnknown(command: CommandName, written: string, flags: Map<string, Flag>): never {
  const bare = written.replace(/^-+/, "");
  const alias = bare.replaceAll("-", "_");
  const [meant = bare] = [...flags].find(([, { option }]) => option.aliases?.includes(alias)) ?? [];
  const near = meant.length > 2 && suggestion(meant, flags.keys()).replace(/"(.*)"/, "--$1");
  return refuseUsage(`${command} has no flag ${written}.${near || ` See coppice ${command} --help.`}`);
}

function flagValue(
  { name, option, implies }: Flag,
  written: string,
  text?: string,
  isInline?: boolean,
): unknown {
  if (implies !== undefined && text === undefined) return implies;
  if (implies === false) refuseUsage(`${written} takes no value.`);
  if (text === undefined || (!isInline && /^--./.test(text))) refuseUsage(`${written} needs a value.`);
  const expected = PAIR_FORMS[name] ? `written as ${PAIR_FORMS[name]}` : option.expected;
  return readValue(text, option) ?? refuseUsage(`${written} must be ${expected}, not ${show(text)}.`);
}

function checkOperands(command: CommandName, operands: string[]): void {
  const { operands: wanted, example } = COMMANDS[command];
  const form = wanted.map((operand) => `a ${operand.toLowerCase()}`).join(" and ");
  if (operands.length < wanted.length)
    refuseUsage(`${command} needs ${form} (- is standard input), as in: coppice ${command} ${example}`);
  if (operands.length > wanted.length)
    refuseUsage(`${command} takes ${form}, so ${show(operands[wanted.length])} is one argument too many.`);
}

export function parseCommand(command: CommandName, args: string[]): Arguments {
  const flags = listFlags(flagsOf(COMMANDS[command]));
  const options = Object.fromEntries(
    Array.from(flags, ([long, { implies }]) => {
      const short = SHORT_FLAGS[long];
      return [long, { type: implies === undefined ? "string" : "boolean", ...(short && { short }) } as const];
    }),
  );
  // The strict mode would refuse a negative value, and its messages suggest no flag.
  const {
    tokens,
    positionals: operands,
    values: raw,
  } = parseArgs({ args, options, strict: false, tokens: true });
  if (raw.help) return { operands, values: { help: true } };
  const values: Values = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    // With one dash, `-target` would be named by its first letter alone.
    const flag = flags.get(token.name) ?? refuseUnknown(command, args[token.index].split("=")[0], flags);
    values[flag.name] = merge(
      values[flag.name],
      flagValue(flag, token.rawName, token.value, token.inlineValue),
    );
  }
  checkOperands(command, operands);
  return { operands, values };
}
