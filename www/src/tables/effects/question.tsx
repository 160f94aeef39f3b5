import type { Label, TreeModel, TreeSplit } from "coppice";
import type { Frame } from "coppice/files";
import { useState } from "preact/hooks";
import { cellText, clockText, count, plural } from "../../format.js";
import { isWhole } from "../rows.js";
import { CALENDAR } from "./calendar.js";

const SHOWN_LEVELS = 3;
const MINUTE_MS = 60_000;

function OneOf({ levels }: { levels: Label[] }) {
  const [isOpen, setOpen] = useState(false);
  if (levels.length <= SHOWN_LEVELS) return <>is {levels.join(" or ")}?</>;
  return (
    <>
      is{" "}
      <span class={isOpen ? "levels" : undefined}>
        {(isOpen ? levels : levels.slice(0, SHOWN_LEVELS - 1)).join(" · ")}
      </span>{" "}
      <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? "Show fewer" : `or ${count(levels.length - SHOWN_LEVELS + 1)} more?`}
      </button>
    </>
  );
}

function upTo({ feature, part, word }: TreeSplit, threshold: number, isTime: boolean, frame?: Frame): string {
  const whole = Math.floor(threshold);
  if (word !== undefined)
    return whole === 0 ? `lacks “${word}”` : `has “${word}” up to ${plural(whole, "time")}`;
  if (isTime) return `up to ${clockText(whole)}`;
  if (part === "time") return `up to ${cellText(new Date(Math.floor(threshold / MINUTE_MS) * MINUTE_MS))}`;
  if (part === undefined) return `≤ ${isWhole(frame, feature) ? whole : Number(threshold.toPrecision(6))}`;
  const { title, first, name } = CALENDAR[part];
  return `${title} is ${name(first)}${whole > first ? ` to ${name(whole)}` : ""}`;
}

/** What a split asks of its column. `frame` shows which columns hold whole numbers. */
export function Question({ model, split, frame }: { model: TreeModel; split: TreeSplit; frame?: Frame }) {
  const { feature, threshold, categories } = split;
  const { type, categories: known } = model.features.find(({ name }) => name === feature) ?? {};
  if (categories) {
    const levels = new Set(known ?? categories);
    return <OneOf levels={categories.map((level) => (levels.has(level) ? level : "a new level"))} />;
  }
  return <>{threshold === undefined ? "is known" : upTo(split, threshold, type === "time", frame)}?</>;
}
