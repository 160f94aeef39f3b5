import type { Tree, TreeModel } from "coppice";
import type { Frame } from "coppice/files";
import { useState } from "preact/hooks";
import { count, signed } from "../../format.js";
import { NumberField } from "../../ui/fields.js";
import { Card, Scroller } from "../../ui/parts.js";
import { Pending, useAsync } from "../../ui/use-async.js";
import { marginName } from "../units.js";
import { ask } from "../worker/ask.js";
import { Question } from "./question.js";

/** Deeper levels open on request, since a tree can have thousands of leaves. */
const OPEN_LEVELS = 3;

interface BranchProps {
  model: TreeModel;
  frame?: Frame;
  nodes: Tree["nodes"];
  at: number;
  levels: number;
  answer?: string;
}

function Branch({ at, levels, answer, ...tree }: BranchProps) {
  const { model, frame, nodes } = tree;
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
          <strong>{node.feature}</strong> <Question {...{ model, frame }} split={node} />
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
          <Branch {...tree} at={node.left} levels={below} answer="yes" />
          <Branch {...tree} at={node.right} levels={below} answer="no" />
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

export function TreeView({ model, frame }: { model: TreeModel; frame?: Frame }) {
  const [wanted, setWanted] = useState<number | undefined>(0);
  const index = Math.max(0, Math.min(model.treeCount - 1, Math.floor(wanted || 0)));
  const { value, error } = useAsync(
    async (signal) => ({ index, ...(await ask(model, signal, "tree", index)) }),
    [index],
  );
  if (!value) return <Pending error={error} />;
  const { nodes, output, index: shown } = value;
  const { classes, treeCount } = model;
  const mayWeighWords = model.kind === "boosted" && model.features.some(({ type }) => type === "text");
  const words = mayWeighWords ? " Words may also have weights of their own, which no tree shows." : "";
  const aim = marginName(model, classes?.[classes.length === 2 ? 1 : output]);
  return (
    <Card
      title="One tree"
      note={`Tree ${shown} of ${count(treeCount)}, with ${count((nodes.length + 1) / 2)} leaves. The leaf that a row reaches is added to ${aim}.${words}`}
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
          <Branch {...{ model, frame, nodes }} at={0} levels={OPEN_LEVELS} />
        </ul>
      </Scroller>
    </Card>
  );
}
