import type { TreeModel } from "coppice";
import { useState } from "preact/hooks";
import { cellText, clip, clockText, count, plural, signed } from "../format.js";
import { NumberField } from "../ui/fields.js";
import { Card, Scroller } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { ask } from "./ask.js";
import { effectUnit } from "./units.js";

type Nodes = ReturnType<TreeModel["tree"]>["nodes"];
type Split = Extract<Nodes[number], { feature: string }>;

/** Deeper levels open on request, since a tree can have thousands of leaves. */
const OPEN_LEVELS = 3;
const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

function question({ part, word, threshold, categories }: Split, isTimeOfDay: boolean): string {
  if (categories)
    return `is ${clip(categories.slice(0, 3).join(", "), 34)}${categories.length > 3 ? ` or ${categories.length - 3} more` : ""}?`;
  if (threshold === undefined) return "is known?";
  const whole = Math.floor(threshold);
  if (word !== undefined)
    return whole === 0 ? `lacks “${word}”?` : `has “${word}” up to ${plural(whole, "time")}?`;
  if (isTimeOfDay) return `up to ${clockText(whole)}?`;
  if (part === "time") return `up to ${cellText(new Date(Math.floor(threshold / 6e4) * 6e4))}?`;
  if (part === "weekday") return whole === 0 ? "is a Sunday?" : `is Sunday to ${WEEKDAYS[whole]}?`;
  return part ? `${part} ≤ ${whole}?` : `≤ ${Number(threshold.toPrecision(6))}?`;
}

function Branch({
  nodes,
  times,
  at,
  levels,
  answer,
}: {
  nodes: Nodes;
  /** The columns that hold times of day. */
  times: string[];
  at: number;
  levels: number;
  answer?: string;
}) {
  const [opened, setOpened] = useState(false);
  const node = nodes[at];
  const isSplit = "feature" in node;
  const isOpen = isSplit && (levels > 0 || opened);
  const below = opened ? 1 : levels - 1;
  return (
    <li>
      {answer && <span class="answer">{answer}</span>}
      {isSplit ? (
        <div class="node">
          <strong>{clip(node.feature, 24)}</strong> {question(node, times.includes(node.feature))}
          <small>if missing: {node.missing === "left" ? "yes" : "no"}</small>
        </div>
      ) : (
        <div class={node.value < 0 ? "node leaf down" : "node leaf"}>
          <strong>{signed(node.value)}</strong>
          <small>weight {count(node.cover)}</small>
        </div>
      )}
      {isSplit && levels <= 0 && (
        <button
          type="button"
          class="chip"
          aria-label={`Branches of ${node.feature}`}
          aria-expanded={opened}
          onClick={() => setOpened(!opened)}
        >
          {opened ? "−" : "+"}
        </button>
      )}
      {isOpen && (
        <ul>
          <Branch nodes={nodes} times={times} at={node.left} levels={below} answer="yes" />
          <Branch nodes={nodes} times={times} at={node.right} levels={below} answer="no" />
        </ul>
      )}
    </li>
  );
}

/** Where the tree is wider than its card, its root should be in view. */
function centre(tree: HTMLElement | null): void {
  const scroller = tree?.parentElement;
  if (scroller) scroller.scrollLeft = (scroller.scrollWidth - scroller.clientWidth) / 2;
}

export function TreeView({ model }: { model: TreeModel }) {
  const [wanted, setWanted] = useState<number | undefined>(0);
  const index = Math.max(0, Math.min(model.treeCount - 1, Math.floor(wanted || 0)));
  const { value, error } = useAsync(
    async (signal) => ({ index, ...(await ask(model, signal, "tree", index)) }),
    [index],
  );
  if (!value) return <Pending error={error} />;
  const { nodes, output, index: shown } = value;
  const { classes, treeCount } = model;
  const times = model.features.filter(({ type }) => type === "time").map(({ name }) => name);
  const aim = effectUnit(model, classes?.[classes.length === 2 ? 1 : output]);
  return (
    <Card
      title="One tree"
      note={`Tree ${shown} of ${count(treeCount)}, with ${count((nodes.length + 1) / 2)} leaves. The leaf that a row reaches is added to ${aim}.`}
      tools={
        <NumberField
          label="Tree"
          placeholder="0"
          min={0}
          max={treeCount - 1}
          value={wanted}
          onChange={setWanted}
        />
      }
    >
      <Scroller label="The tree's questions and leaves">
        <ul class="tree" key={shown} ref={centre}>
          <Branch nodes={nodes} times={times} at={0} levels={OPEN_LEVELS} />
        </ul>
      </Scroller>
    </Card>
  );
}
