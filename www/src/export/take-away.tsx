import { useMemo } from "preact/hooks";
import { bytes } from "../format.js";
import { fileOf } from "../results.js";
import type { Result } from "../store.js";
import { thresholdOf } from "../tables/decision.js";
import { Card } from "../ui/parts.js";
import { Code } from "./code.js";
import { download } from "./download.js";
import { ScoredRows } from "./scored-rows.js";
import { modelFileName } from "./snippets.js";

function extras(result: Result): string {
  if (result.kind === "topics") return ", with your topic names";
  return thresholdOf(result) === undefined ? "" : ", with your threshold";
}

export function TakeAway({ result }: { result: Result }) {
  const file = useMemo(() => fileOf(result), [result]);
  return (
    <>
      <Card
        half
        title="The model"
        note={`One file of ${bytes(file.length)}${extras(result)}. Drop it on this page to open it again.`}
      >
        <button
          type="button"
          class="button primary"
          onClick={() => download(modelFileName(result), new Blob([file]))}
        >
          Download the model
        </button>
      </Card>
      <ScoredRows result={result} />
      <Code result={result} />
    </>
  );
}
