// Checks each option of a job by itself. `checks.ts` checks them against each other and against the data.

import { refuseOption, show } from "../../core/errors.js";
import { aColumnType, checkOptions, type OptionTable, oneOf, option, type Rule } from "../../core/options.js";
import { RUN_OPTIONS } from "../../runtime/options.js";
import { TEXT_OPTIONS } from "../../text/build/options.js";
import { BUNDLE_OPTIONS, type DataOptions } from "./data.js";
import type { BoostOptions, Stopping } from "./learners.js";
import { HELD_OUT_FRACTION_OPTIONS, HELD_OUT_TABLE_OPTIONS } from "./validation.js";

/** The options of every job, with the names that tree libraries have for them. */
const EVERY_JOB = {
  ...RUN_OPTIONS,
  seed: option(RUN_OPTIONS.seed, { aliases: ["random_state", "random_seed"] }),
  threads: option(RUN_OPTIONS.threads, { aliases: ["n_jobs", "nthread", "num_threads", "thread_count"] }),
  onProgress: option(RUN_OPTIONS.onProgress, { aliases: ["callbacks", "verbose"] }),
};

const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

/** People who know `n_estimators` from Python also try `nEstimators`. */
function withCamelCaseAliases(table: OptionTable): OptionTable {
  const entries = Object.entries(table).map(([name, { aliases = [], ...rest }]) => [
    name,
    { ...rest, aliases: [...aliases, ...aliases.map(camelCase)] },
  ]);
  return Object.fromEntries(entries);
}

function checkEach(owner: string, byColumn: object | undefined, { accepts, expected }: Rule): void {
  for (const [name, value] of Object.entries(byColumn ?? {})) {
    if (!accepts(value)) {
      refuseOption(
        owner,
        `In the option "${owner}", ${show(name)} must be ${expected}, not ${show(value)}.`,
        name,
      );
    }
  }
}

function checkValidation(validation: Stopping["validation"]): void {
  if (!validation) return;
  const { table, fraction } = validation as { table?: unknown; fraction?: unknown };
  checkOptions("validation", validation, { ...HELD_OUT_FRACTION_OPTIONS, ...HELD_OUT_TABLE_OPTIONS });
  if ((table === undefined) === (fraction === undefined)) {
    refuseOption("validation", 'The option "validation" needs either a fraction or a table.');
  }
  if (table === undefined) checkOptions("a validation fraction", validation, HELD_OUT_FRACTION_OPTIONS);
  else checkOptions("a validation table", validation, HELD_OUT_TABLE_OPTIONS);
}

/** Checks the options of a job, and those nested in them. `takes` leaves out the options of every job. */
export function checkJobOptions(
  owner: string,
  options: (Partial<DataOptions> & BoostOptions) | undefined,
  takes: OptionTable,
): void {
  checkOptions(owner, options, withCamelCaseAliases({ ...takes, ...EVERY_JOB }));
  // `evaluate` takes a target but no task, and can fall back on the target of training.
  if ("task" in takes && options?.target === undefined) {
    refuseOption(
      "target",
      `${owner} needs the option "target": the name of the column to predict, or its values.`,
    );
  }
  checkOptions("text", options?.text, TEXT_OPTIONS);
  checkOptions("bundle", options?.bundle || undefined, BUNDLE_OPTIONS);
  checkEach("types", options?.types, aColumnType);
  checkEach("monotone", options?.monotone, oneOf(1, -1));
  checkValidation(options?.validation);
}
