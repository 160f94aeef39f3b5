import type { Warning } from "coppice";
import type { Frame } from "coppice/files";
import { useState } from "preact/hooks";
import { plural, shortPercent } from "../format.js";
import { openTable } from "../intake/table.js";
import type { Data, Result, TopicResult } from "../store.js";
import { thresholdOf } from "../tables/decision.js";
import { Select } from "../ui/fields.js";
import { FileButton } from "../ui/file-button.js";
import { Card, Warnings } from "../ui/parts.js";
import { type Work, work } from "../work.js";
import { type Table, toCsv } from "./csv/write.js";
import { download } from "./download.js";
import { mixtures, predictions } from "./outputs.js";
import { stemOf } from "./snippets.js";

/** A second file. For topics, `column` holds its text, once that is known. */
interface Other {
  data: Data;
  warnings: Warning[];
  column?: string;
}

/** A few short answers read as a category, so those columns count too. */
const wordyColumns = ({ types }: Frame): string[] =>
  ["text", "category"].flatMap((wanted) =>
    types.filter(({ type }) => type === wanted).map(({ name }) => name),
  );

/** The column that the model was trained on, or else the only one that it could be. */
function textColumn({ column }: TopicResult, frame: Frame): string | undefined {
  const names = wordyColumns(frame);
  if (names.length === 0)
    throw new Error(
      "The file has no column of text. Open a table with one, or a text file with a document a line.",
    );
  if (names.length === 1) return names[0];
  const texts = frame.types.filter(({ type }) => type === "text");
  return names.find((name) => name === column) ?? (texts.length === 1 ? texts[0].name : undefined);
}

/** How the file differs from training, and what reading it had to guess about the columns that are used. */
function warningsOf(result: Result, frame: Frame): Warning[] {
  const used = new Set(result.kind === "trees" ? result.model.features.map(({ name }) => name) : []);
  const reading = frame.warnings.filter(({ column }) => column === undefined || used.has(column));
  return result.kind === "trees" ? [...result.model.check(frame), ...reading] : reading;
}

export function ScoredRows({ result }: { result: Result }) {
  const [other, setOther] = useState<Other>();
  const what = result.kind === "trees" ? "predictions" : "mixtures";

  async function save(name: string, table: Table, column: string, job: Work): Promise<void> {
    job.about(table.frame);
    job.stage(`Working out the ${what}`);
    const columns = await (result.kind === "trees"
      ? predictions(result, table.frame, job)
      : mixtures(result, table.frame, column, job));
    job.stage(`Writing the ${what}`);
    download(`${stemOf(name)}-${what}.csv`, await toCsv(table, columns, job.signal));
  }
  const start = (name: string, table: Table, column = "") =>
    work(`Working out the ${what}`, `Could not write the ${what}`, (job) => save(name, table, column, job));
  const open = (file: File) =>
    work(`Reading ${file.name}`, `Could not use ${file.name}`, async (job) => {
      setOther(undefined);
      const data = await openTable(file, result.model, job);
      const { frame } = data;
      job.about(frame);
      const column = result.kind === "topics" ? textColumn(result, frame) : "";
      setOther({ data, column, warnings: warningsOf(result, frame) });
      if (column !== undefined) await save(data.name, data, column, job);
    });

  const { origin } = result;
  const threshold = result.kind === "trees" ? thresholdOf(result) : undefined;
  const decided = threshold === undefined ? "" : ` The threshold is ${shortPercent(threshold)}.`;
  return (
    <>
      <Card
        half
        title={`The ${what}`}
        note={`A CSV of your rows as they came, with the model's columns added.${decided}`}
      >
        <div class="row">
          {origin && (
            <button
              type="button"
              class="button"
              onClick={() => start(result.name, origin, origin.settings.text)}
            >
              For this data
            </button>
          )}
          <FileButton onFiles={([file]) => open(file)}>For another file</FileButton>
        </div>
        {other && (
          <div class="other-file">
            <p role="status">
              <strong>{other.data.name}</strong> has {plural(other.data.frame.length, "row")}.
              {other.column === undefined && " Which column holds the text?"}
            </p>
            {result.kind === "topics" && (
              <Select
                label="Text column of the file"
                options={[
                  ...(other.column === undefined ? [["", "Choose…"] as const] : []),
                  ...wordyColumns(other.data.frame),
                ]}
                value={other.column ?? ""}
                onChange={(column) => setOther({ ...other, column })}
              />
            )}
            <button
              type="button"
              class="button small"
              disabled={other.column === undefined}
              onClick={() => start(other.data.name, other.data, other.column)}
            >
              Download its {what}
            </button>
          </div>
        )}
      </Card>
      <Warnings warnings={other?.warnings} frame={other?.data.frame} />
    </>
  );
}
