import { areaY, dot, line, ruleY } from "@observablehq/plot";
import { useMemo, useState } from "preact/hooks";
import { percent, plural } from "../format.js";
import type { TopicResult } from "../store.js";
import { Chart, INK, numberAxis } from "../ui/chart.js";
import { Select } from "../ui/fields.js";
import { Bars, Card } from "../ui/parts.js";
import { useMore } from "../ui/use-more.js";
import { type Group, groupRows, mean } from "./groups.js";

const LEVELS_A_PAGE = 12;
const MOST_DOTS = 16;
const PREFERRED = ["date", "number", "category"];

type Share = Group & { share: number };
type Origin = NonNullable<TopicResult["origin"]>;

function ByLevel({ shares }: { shares: Share[] }) {
  const [shown, more] = useMore(shares.length, LEVELS_A_PAGE, "values, the highest first");
  const bars = shares
    .toSorted((a, b) => b.share - a.share)
    .slice(0, shown)
    .map(({ key, share, rows }) => ({
      label: key,
      value: share,
      text: percent(share),
      title: plural(rows.length, "document"),
    }));
  return (
    <>
      <Bars bars={bars} />
      {more}
    </>
  );
}

function ByMeasure({ shares, label, isDate }: { shares: Share[]; label: string; isDate: boolean }) {
  const keys = shares.map(({ key }) => Number(key));
  const range = [Math.min(...keys), Math.max(...keys)];
  const place = { x: "key", y: "share" };
  const draw = (width: number) => ({
    x: {
      label: null,
      ...(isDate
        ? { type: "utc" as const, ticks: width / 90 }
        : numberAxis(range, width / 90, keys.every(Number.isInteger))),
    },
    y: { label: "share of the text", grid: true, nice: true, ticks: 4, tickFormat: "~%" },
    marks: [
      areaY(shares, { ...place, fill: INK.main, fillOpacity: 0.15, curve: "monotone-x" }),
      line(shares, { ...place, stroke: INK.main, strokeWidth: 2, curve: "monotone-x" }),
      shares.length <= MOST_DOTS ? dot(shares, { ...place, fill: INK.main, r: 3.5 }) : null,
      ruleY([0], { stroke: INK.line }),
    ],
  });
  return <Chart label={label} height={220} of={[shares]} draw={draw} />;
}

function groupingColumns({ frame, settings }: Origin) {
  const groupsRows = (name: string): boolean => {
    const first = Array.prototype.slice.call(frame.column(name), 0, 5000);
    const levels = new Set(first).size;
    return levels > 1 && levels <= first.length / 2;
  };
  const fitting = frame.types.filter(
    ({ name, type }) => name !== settings.text && (type !== "category" || groupsRows(name)),
  );
  return PREFERRED.flatMap((preferred) => fitting.filter(({ type }) => type === preferred));
}

export function ShareOver({ result, origin, topic }: { result: TopicResult; origin: Origin; topic: number }) {
  const { frame, mixtures, hasWords } = origin;
  const columns = useMemo(() => groupingColumns(origin), []);
  const [name, setName] = useState(columns[0]?.name);
  const type = columns.find((column) => column.name === name)?.type;
  const groups = useMemo(
    () => (type ? groupRows(frame.column(name), type !== "category", hasWords) : []),
    [name],
  );
  const shares = useMemo(
    () =>
      groups.map((group) => ({
        ...group,
        share: mean(group.rows, (row) => mixtures[row * result.model.topics + topic]),
      })),
    [groups, topic],
  );
  const blank = useMemo(() => hasWords.filter((has) => !has).length, []);
  if (!type) return null;

  const title = `Topic ${topic} by ${name}`;
  const leftOut = blank > 0 ? `, leaving out ${plural(blank, "document")} without words` : "";
  return (
    <Card
      title={title}
      note={`The average share of “${result.names[topic]}”${leftOut}.`}
      tools={
        <Select
          bare
          label="Group by"
          options={columns.map((column) => column.name)}
          value={name}
          onChange={setName}
        />
      }
    >
      {type === "category" ? (
        <ByLevel key={name} shares={shares} />
      ) : (
        <ByMeasure shares={shares} label={title} isDate={type === "date"} />
      )}
    </Card>
  );
}
