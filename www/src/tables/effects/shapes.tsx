import type { GamModel, Shape } from "coppice";
import type { Frame } from "coppice/files";
import { useMemo } from "preact/hooks";
import { suiting } from "../../format.js";
import { extent, largest } from "../../largest.js";
import { Bars, Card } from "../../ui/parts.js";
import { useMore } from "../../ui/use-more.js";
import { useClass } from "../class-picker.js";
import { marginName } from "../units.js";
import { CALENDAR } from "./calendar.js";
import { ShapeCurve } from "./shape-curve.js";
import { FEW_LEVELS, type Level, levelsOf } from "./shape-levels.js";

const SHOWN_COLUMNS = 9;

/** All the columns share one scale, so that the sizes of their effects can be compared. */
interface Scale {
  domain: number[];
  signed(effect: number): string;
}

/** `things` names levels that have no order of their own. The strongest of those are shown, highest first. */
function Levels({ levels, things, domain, signed }: Scale & { levels: Level[]; things?: string }) {
  const [count, more] = useMore(levels.length, FEW_LEVELS, things ?? "values");
  const shown = things
    ? largest(levels.length, count, (at) => Math.abs(levels[at][1]))
        .map((at) => levels[at])
        .sort((a, b) => b[1] - a[1])
    : levels;
  return (
    <>
      <Bars
        min={domain[0]}
        max={domain[1]}
        bars={shown.map(([label, value]) => ({ label, value, text: signed(value) }))}
      />
      {more}
    </>
  );
}

/** What a word adds when it goes from absent to as often as the model tells apart. */
const wordEffect = ({ effects }: Shape): number => effects[effects.length - 1] - effects[0];

function Column({
  model,
  name,
  shapes,
  frame,
  ...scale
}: Scale & { model: GamModel; name: string; shapes: Shape[]; frame?: Frame }) {
  const type = model.features.find((feature) => feature.name === name)?.type ?? "number";
  if (type === "text") {
    const none = shapes.reduce((sum, { effects }) => sum + effects[0], 0);
    return (
      <div>
        <h3>{name}</h3>
        <Levels
          levels={shapes.map((shape) => [shape.word ?? "", wordEffect(shape)])}
          things="words, by strength"
          {...scale}
        />
        <p class="note">Each word adds to {scale.signed(none)}, for a text with none.</p>
      </div>
    );
  }
  return shapes.map((shape) => {
    const levels = levelsOf(shape, type, frame);
    const { part = "time", categories, missing } = shape;
    return (
      <div key={part}>
        <h3>
          {name}
          {part !== "time" && <span class="note"> by {CALENDAR[part].title}</span>}
        </h3>
        {levels ? (
          <Levels levels={levels} things={categories && "levels, by strength"} {...scale} />
        ) : (
          <ShapeCurve {...{ shape, type, frame }} domain={scale.domain} />
        )}
        <p class="note">If missing: {scale.signed(missing)}</p>
      </div>
    );
  });
}

export function Shapes({ model, order, frame }: { model: GamModel; order: string[]; frame?: Frame }) {
  const [index, picker] = useClass("Class of the shapes", model);
  const [shown, more] = useMore(order.length, SHOWN_COLUMNS, "columns");
  const { classes, intercepts } = model;
  const label = classes?.[index];
  const shapes = useMemo(() => model.shapes({ label }), [label]);
  const domain = extent(
    [0],
    shapes.flatMap((shape) => (shape.word === undefined ? shape.effects : wordEffect(shape))),
  );
  const { plain, signed } = suiting(Math.max(-domain[0], domain[1]));
  // Two classes have one margin, the second's.
  const constant = classes?.length === 2 ? (index === 1 ? 1 : -1) * intercepts[0] : intercepts[index];
  return (
    <Card
      title="The whole model, column by column"
      note={
        <>
          Start from <strong class="constant">{plain(constant)}</strong> and add each column's effect, and you
          have {marginName(model, label)}.
        </>
      }
      tools={picker}
    >
      <div class="shapes">
        {order.slice(0, shown).map((name) => (
          <Column
            key={name}
            {...{ model, name, frame, domain, signed }}
            shapes={shapes.filter(({ feature }) => feature === name)}
          />
        ))}
      </div>
      {more}
    </Card>
  );
}
