import { ANSWERS, LAYOUTS } from "../intake/choices.js";
import { isBinary } from "../intake/kinds.js";
import { readAgain } from "../intake/read-again.js";
import { LABELS } from "../settings.js";
import type { Data } from "../store.js";
import { Select } from "../ui/fields.js";
import { Card } from "../ui/parts.js";
import { useAsync } from "../ui/use-async.js";

const SHOWN_PATHS = 500;

function Option({ data, option }: { data: Data; option: "encoding" | "decimal" | "dateOrder" | "header" }) {
  const answers = [...ANSWERS[option]];
  const choose = (text: string) =>
    readAgain(data, {
      reading: { ...data.reading, [option]: answers.find(([, value]) => String(value) === text)?.[1] },
    });
  return (
    <Select
      label={LABELS[option]}
      options={[["", "Automatic"], ...answers.map(([label, value]) => [String(value), label] as const)]}
      value={String(data.reading[option] ?? "")}
      onChange={choose}
    />
  );
}

function Skipped({ paths }: { paths: string[] }) {
  return (
    <details class="skipped" open={paths.length <= 5}>
      <summary>{paths.length === 1 ? "1 file was" : `${paths.length} files were`} not read</summary>
      <p class="note">
        {paths.slice(0, SHOWN_PATHS).join(", ")}
        {paths.length > SHOWN_PATHS && `, and ${paths.length - SHOWN_PATHS} more`}
      </p>
    </details>
  );
}

/** Lets the user say what the file is, and overrule what the reader detected. */
export function Reading({ data }: { data: Data }) {
  const { blob, layout, reading, sheets, skipped = [] } = data;
  const { value: binary } = useAsync(() => isBinary(blob), [blob]);
  const isText = binary === false && layout !== "folder";
  if (data.sample || (layout === "folder" && skipped.length === 0)) return null;
  return (
    <Card title="How the file is read">
      {skipped.length > 0 && <Skipped paths={skipped} />}
      {layout !== "folder" && (
        <div class="reading">
          {sheets && (
            <Select
              label={LABELS.sheet}
              options={sheets}
              value={String(reading.sheet)}
              onChange={(sheet) => readAgain(data, { reading: { sheet } })}
            />
          )}
          {isText && (
            <Select
              label="It holds"
              options={LAYOUTS.map(([label, value]) => [value, label] as const)}
              value={layout}
              onChange={(next) => readAgain(data, { layout: next })}
            />
          )}
          {isText && <Option data={data} option="encoding" />}
          {layout === "table" &&
            (["header", "decimal", "dateOrder"] as const).map((option) => (
              <Option key={option} data={data} option={option} />
            ))}
        </div>
      )}
    </Card>
  );
}
