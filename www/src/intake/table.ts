// Reads a source into a frame, and asks the user what the file leaves open.

import type { CoppiceError, TopicModel, TreeModel } from "coppice";
import { type Frame, readTable, type TableOptions } from "coppice/files";
import { inPageWords, withoutPointer } from "../page-words.js";
import type { Settings } from "../settings.js";
import type { Data, Source } from "../store.js";
import type { Answer, Work } from "../work.js";
import { ANSWERS, LAYOUTS } from "./choices.js";
import { decode, documentRows } from "./documents.js";
import { isBinary, kindOf } from "./kinds.js";

type Given = Pick<TableOptions, "types"> & { like?: TreeModel };

const sheetsIn = async (blob: Blob): Promise<string[]> =>
  (await isBinary(blob)) ? (await import("./sheets.js")).sheetsOf(blob) : [];

const withReading = (source: Source, change: TableOptions): Source => ({
  ...source,
  reading: { ...source.reading, ...change },
});

async function readFrame(
  { blob, layout, reading }: Source,
  { types, like }: Given,
  job: Work,
): Promise<Frame> {
  const run = { signal: job.signal, onProgress: job.onProgress };
  if (layout === "table") return readTable(blob, { ...reading, types, like, ...run });
  const column = like?.features[0].name ?? "text";
  const rows =
    layout === "folder"
      ? blob
      : await documentRows(await decode(blob, reading.encoding), layout, column, job);
  return readTable(rows, { types: { [column]: "text", ...types }, ...run });
}

/** Other ways to read a source, any of which might get past `error`. */
async function remedies(
  source: Source,
  { option = "", code }: Partial<CoppiceError>,
  given: Given,
): Promise<Answer<Source>[]> {
  const { blob, layout, reading } = source;
  if (Object.hasOwn(ANSWERS, option)) {
    const answers: readonly Answer<string | boolean>[] = ANSWERS[option as keyof typeof ANSWERS];
    return answers
      .filter(([, value]) => value !== reading[option as keyof TableOptions])
      .map(([label, value]) => [label, withReading(source, { [option]: value })]);
  }
  if (code !== "INVALID_DATA" || given.types || layout !== "table") return [];
  const sheets = await sheetsIn(blob);
  if (sheets.length > 1)
    return sheets
      .filter((sheet) => sheet !== reading.sheet)
      .map((sheet) => [`Read “${sheet}”`, withReading(source, { sheet })]);
  const isText = !given.like && blob.size > 0 && !/[\0\uFFFD]/.test(await blob.slice(0, 200).text());
  return isText ? LAYOUTS.slice(1).map(([label, other]) => [label, { ...source, layout: other }]) : [];
}

/** A workbook with data on several sheets is read by the sheet's name from then on. */
async function withSheets(data: Data): Promise<Data> {
  const warning = data.frame.warnings.find(({ code }) => code === "OTHER_SHEETS");
  if (!warning && data.reading.sheet === undefined) return data;
  const sheets = await sheetsIn(data.blob);
  const sheet =
    data.reading.sheet ??
    sheets.find((name) => warning?.message.startsWith(`The sheet ${JSON.stringify(name)} `));
  return { ...data, sheets, reading: { ...data.reading, sheet } };
}

export async function readData(first: Source, job: Work, given: Given = {}): Promise<Data> {
  for (let source = first; ; ) {
    try {
      const frame = await readFrame(source, given, job);
      return await withSheets({
        ...source,
        frame,
        file: source.layout === "table" ? source.blob : undefined,
      });
    } catch (error) {
      const answers = await remedies(source, Object(error), given);
      if (answers.length === 0) throw error;
      source = await job.ask(
        `How should ${source.name} be read?`,
        withoutPointer(inPageWords(error)),
        answers,
      );
    }
  }
}

/** Reads the data again with the types that the user chose, for those of the columns that it has. */
export function withTypes(data: Data, types: Settings["types"], job: Work): Promise<Data> | Data {
  const fitting = types.filter(([column]) => data.frame.types.some(({ name }) => name === column));
  return fitting.length > 0 ? readData(data, job, { types: Object.fromEntries(fitting) }) : data;
}

/** Opens a file for `model` to score. Where the file is ambiguous, it asks the user and goes on. Call it inside `work`. */
export async function openTable(file: File, model: TreeModel | TopicModel, job: Work): Promise<Data> {
  const like = model.kind === "topics" ? undefined : model;
  const kind = await kindOf(file);
  if (kind === "coppice" || kind === "foreign model")
    throw new Error("It is a model, and not rows to give to one.");
  const takesDocuments = !like || (like.features.length === 1 && like.features[0].type === "text");
  const data = await readData(
    { name: file.name, blob: file, layout: takesDocuments ? kind : "table", reading: {} },
    job,
    { like },
  );
  if (!data.sheets || !data.frame.warnings.some(({ code }) => code === "OTHER_SHEETS")) return data;
  const answers = data.sheets.map((sheet) => [sheet, sheet] as const);
  const sheet = await job.ask("Which sheet?", `${file.name} has data on several.`, answers);
  return readData(withReading(data, { sheet }), job, { like });
}
