import { capabilities, prepareDataset } from "coppice";
import { useMemo } from "preact/hooks";
import { bytes, clip, seconds } from "../format.js";
import { fileOf } from "../results.js";
import type { Result, TreeResult } from "../store.js";
import { dataOptions } from "../tables/train.js";
import { Bars, Card, CellTable, Figures } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { Race } from "./race.js";

const SHOWN_COLUMNS = 100;

function Encodings({ origin }: { origin: NonNullable<TreeResult["origin"]> }) {
  const { value, error } = useAsync(
    (signal) => prepareDataset(origin.training, { ...dataOptions(origin.settings), signal }),
    [],
  );
  const rows = value?.columns
    .slice(0, SHOWN_COLUMNS)
    .map(({ features, bins, encoding }) => [clip([...new Set(features)].join(", "), 70), encoding, bins]);
  return (
    <Card
      title="How each column is stored"
      note={value && `The trees see bins, not values: ${bytes(value.bytes)} for all the training rows.`}
    >
      {rows ? (
        <CellTable label="The stored columns" head={["Column", "Encoding", "Bins"]} rows={rows} />
      ) : (
        <Pending error={error} />
      )}
    </Card>
  );
}

export function Hood({ result }: { result: Result }) {
  const { threads, simd, reason } = capabilities();
  const { report } = result;
  const size = useMemo(() => fileOf(result).length, []);
  const figures = [
    { label: "Threads", value: String(report?.threads ?? threads), note: `of ${threads} available` },
    { label: "SIMD", value: simd ? "On" : "Off", note: simd ? "128-bit lanes" : "this browser has none" },
    ...(report
      ? [
          { label: "Training", value: seconds(report.seconds) },
          { label: "Peak memory", value: bytes(report.peakBytes) },
        ]
      : []),
    { label: "Model file", value: bytes(size) },
  ];
  const settings = Object.entries(report?.options ?? {}).filter(([, value]) => typeof value !== "object");
  return (
    <>
      <Card title="The engine" note={reason ?? "WebAssembly in workers that share their memory."}>
        <Figures items={figures} />
      </Card>
      {report && (
        <Card half title="Where the time went">
          <Bars
            bars={Object.entries(report.phases).map(([label, value]) => ({
              label,
              value,
              text: seconds(value),
            }))}
          />
        </Card>
      )}
      {result.origin && (
        <Race
          origin={{ ...result.origin, topics: result.kind === "topics" ? result.model.topics : undefined }}
        />
      )}
      {result.kind === "trees" && result.origin && <Encodings origin={result.origin} />}
      {report && (
        <Card title="Settings as resolved">
          <dl class="resolved">
            {settings.map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{typeof value === "number" ? Number(value.toPrecision(4)) : String(value)}</dd>
              </div>
            ))}
          </dl>
        </Card>
      )}
    </>
  );
}
