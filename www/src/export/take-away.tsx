import { type CsvOptions, type Frame, readCsv } from "coppice/csv";
import { useMemo, useState } from "preact/hooks";
import { bytes } from "../format.js";
import { readingChoices } from "../intake/choices.js";
import { asTable } from "../intake/files.js";
import { fileOf } from "../results.js";
import type { Result } from "../store.js";
import { Choice } from "../ui/fields.js";
import { FileButton } from "../ui/file-button.js";
import { Card, Scroller, Warnings } from "../ui/parts.js";
import { type Work, work } from "../work.js";
import { toCsv } from "./csv.js";
import { outputColumns } from "./outputs.js";
import { edgeSnippet, modelFileName, stemOf, webSnippet } from "./snippets.js";

/** Long enough for any browser to have started the download. */
const URL_LIFE_MS = 60_000;

function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

function Code({ result }: { result: Result }) {
  const [place, setPlace] = useState("web");
  const [copied, setCopied] = useState<{ code: string; message: string }>();
  const code = place === "web" ? webSnippet(result) : edgeSnippet(result);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(code);
      setCopied({ code, message: "Copied" });
    } catch {
      setCopied({ code, message: "The browser refused. Select the code and copy it." });
    }
  };
  const where = place === "web" ? "beside your page" : "beside this Cloudflare Worker, then POST it JSON";
  return (
    <Card
      title="Code for this model"
      note={
        <>
          Run <code>npm install coppice</code> and put the model file {where}.
        </>
      }
    >
      <div class="row code-tools">
        <Choice
          label="Runs in"
          options={[
            ["web", "Web app"],
            ["edge", "Edge function"],
          ]}
          value={place}
          onChange={setPlace}
        />
        <button type="button" class="button" onClick={copy}>
          Copy
        </button>
        <span role="status" class="note">
          {copied?.code === code && copied.message}
        </span>
      </div>
      <Scroller label="The code">
        <pre>{code}</pre>
      </Scroller>
    </Card>
  );
}

export function TakeAway({ result }: { result: Result }) {
  const file = useMemo(() => fileOf(result), [result]);
  const [second, setSecond] = useState<Frame["warnings"]>();
  const { origin } = result;
  const what = result.kind === "trees" ? "predictions" : "mixtures";

  async function save(name: string, frame: Frame, job: Work): Promise<void> {
    const columns = await outputColumns(result, frame, job);
    job.stage(`Writing the ${what}`);
    download(`${stemOf(name)}-${what}.csv`, await toCsv(columns, frame.length, job.signal));
  }
  function saveFor(other: File, chosen: CsvOptions = {}): Promise<void> {
    const run = async (job: Work): Promise<void> => {
      const [table, csv] = await asTable(other, chosen);
      const frame = await readCsv(table, {
        like: result.kind === "trees" ? result.model : undefined,
        ...csv,
        signal: job.signal,
        onProgress: job.onProgress,
      });
      setSecond(frame.warnings);
      await save(other.name, frame, job);
    };
    return work(
      `Reading ${other.name}`,
      `Could not use ${other.name}`,
      run,
      readingChoices(chosen, (csv) => saveFor(other, csv)),
    );
  }

  return (
    <>
      <Card
        half
        title="The model"
        note={`One file of ${bytes(file.length)}${result.kind === "topics" ? ", with your topic names" : ""}. Drop it on this page to open it again.`}
      >
        <button
          type="button"
          class="button primary"
          onClick={() => download(modelFileName(result), new Blob([file]))}
        >
          Download the model
        </button>
      </Card>
      <Card half title={`The ${what}`} note="A CSV of your rows, with the model's columns added.">
        <div class="row">
          {origin && (
            <button
              type="button"
              class="button"
              onClick={() =>
                work(`Working out the ${what}`, `Could not write the ${what}`, (job) =>
                  save(result.name, origin.frame, job),
                )
              }
            >
              For this data
            </button>
          )}
          <FileButton onFiles={([other]) => saveFor(other)}>For another file</FileButton>
        </div>
      </Card>
      <Warnings warnings={second} />
      <Code result={result} />
    </>
  );
}
