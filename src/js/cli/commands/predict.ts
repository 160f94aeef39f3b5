import { extname } from "node:path";
import { Pacer } from "../../core/pacing.js";
import { refuseUsage } from "../failure.js";
import { EVERY_COMMAND_OPTIONS, PREDICT_COMMAND_OPTIONS } from "../flags/options.js";
import { type Arguments, pick } from "../flags/parse.js";
import { openInput, readingOptions, readModelFile } from "../io/input.js";
import { type Output, openOutput, protectInputs } from "../io/output.js";
import type { Terminal } from "../io/terminal.js";
import { about, noticesOf } from "../messages.js";
import { warningsFor } from "../model-columns.js";
import type { Chunk } from "../predict/chunk.js";
import { forEachChunk } from "../predict/read-chunks.js";
import { type Answers, createScorer } from "../predict/scorers.js";
import { FileWarnings } from "../predict/warnings.js";
import { addedNames, csvWriter, jsonWriter, type RowWriter } from "../predict/writers.js";

const WRITE_CHARACTERS = 1 << 16;
/** Slow rows are written, and Ctrl+C is heard, this often. */
const SLICE_SECONDS = 0.1;

async function writeChunk(
  chunk: Chunk,
  answers: Answers,
  writer: RowWriter,
  output: Output,
  onRow: (row: number) => void,
) {
  const pacer = new Pacer(SLICE_SECONDS);
  let text = "";
  for (const record of chunk.records) {
    text += writer.record(record, record.row === undefined ? undefined : answers(record.row));
    if (text.length < WRITE_CHARACTERS && !pacer.isDue) continue;
    await output.write(text);
    text = "";
    if (!pacer.isDue) continue;
    onRow(record.row ?? 0);
    await pacer.pause();
  }
  await output.write(text);
}

export async function runPredict(
  { operands: [modelFile, file], values }: Arguments,
  terminal: Terminal,
): Promise<void> {
  const { out = "-", keepFormulas } = pick(values, PREDICT_COMMAND_OPTIONS);
  const ending = extname(out).toLowerCase();
  const { json = ending === ".json" } = pick(values, EVERY_COMMAND_OPTIONS);
  if ([".xlsx", ".xls", ".parquet", ".jsonl"].includes(ending))
    refuseUsage(`predict writes CSV or JSON, not ${ending}. Give --out another ending.`);
  // With --out, a CSV file may replace itself, since all its cells are written back.
  protectInputs(out, [modelFile, out === "-" || json ? file : undefined]);
  const scorer = createScorer(await readModelFile(modelFile), values);
  const [input, output] = [await openInput(file), await openOutput(out)];
  const draw = output.isStandard && process.stdout.isTTY ? undefined : terminal.progress();
  const warnings = new FileWarnings();
  let writer: RowWriter | undefined;

  async function predictChunk(chunk: Chunk): Promise<void> {
    const { frame, layout, share } = chunk;
    const answers = await about(file, () => scorer.score(frame), frame);
    warnings.add(noticesOf(warningsFor(scorer.schema, frame), frame));
    if (!writer) {
      if (!layout.csv) protectInputs(out, [file]);
      const { names, notices } = addedNames(layout.names, scorer.names);
      warnings.add(notices);
      writer = json ? jsonWriter(layout, names) : csvWriter(layout, names, keepFormulas);
      await output.write(writer.start);
    }
    const onRow = (row: number): void => {
      const done = share.from + ((share.to - share.from) * row) / frame.length;
      draw?.({ phase: "predicting", done, total: share.to > 0 ? 1 : 0 });
    };
    await writeChunk(chunk, answers, writer, output, onRow);
    onRow(frame.length);
  }

  const skipped = await about(file, () => forEachChunk(input, readingOptions(values), scorer, predictChunk));
  await output.write(writer?.end ?? "");
  await output.finish();
  terminal.warn([...noticesOf(skipped), ...warnings.all, ...scorer.notices()]);
}
