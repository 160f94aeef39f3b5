import type { GamModel, Importance } from "coppice";
import { percent } from "../format.js";
import type { TreeResult } from "../store.js";
import { Bars, Card } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { useMore } from "../ui/use-more.js";
import { ClassWords } from "./effects/class-words.js";
import { ShapSummary } from "./effects/shap-summary.js";
import { Shapes } from "./effects/shapes.js";
import { TreeView } from "./effects/tree-view.js";
import { ask } from "./worker/ask.js";

const SHOWN_FEATURES = 15;

function Gains({ importance }: { importance: Importance[] }) {
  const [shown, more] = useMore(importance.length, SHOWN_FEATURES, "columns");
  const total = importance.reduce((sum, { gain }) => sum + gain, 0) || 1;
  return (
    <Card title="What matters most" note="Each column's share of all that the model gained in training.">
      <Bars
        bars={importance
          .slice(0, shown)
          .map(({ feature, gain }) => ({ label: feature, value: gain, text: percent(gain / total) }))}
      />
      {more}
    </Card>
  );
}

export function Explain({ result: { model, origin } }: { result: TreeResult }) {
  const { value: importance, error } = useAsync((signal) => ask(model, signal, "importance"), [model]);
  if (!importance) return <Pending error={error} />;
  const hasText = model.features.some(({ type }) => type === "text");
  return (
    <>
      <Gains importance={importance} />
      {origin && hasText && (
        <ClassWords model={model} frame={origin.training} target={origin.settings.target} />
      )}
      {model.kind === "gam" && (
        <Shapes
          model={model as GamModel}
          order={importance.map(({ feature }) => feature)}
          frame={origin?.training}
        />
      )}
      {origin && <ShapSummary model={model} heldOut={origin.heldOut} />}
      {model.treeCount > 0 && <TreeView model={model} frame={origin?.training} />}
    </>
  );
}
