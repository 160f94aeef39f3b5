import type { GamModel } from "coppice";
import { percent } from "../format.js";
import type { TreeResult } from "../store.js";
import { Bars, Card } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { ask } from "./ask.js";
import { ShapSummary } from "./shap-summary.js";
import { Shapes } from "./shapes.js";
import { TreeView } from "./tree-view.js";

const SHOWN_FEATURES = 15;

export function Explain({ result: { model, origin } }: { result: TreeResult }) {
  const { value: importance, error } = useAsync((signal) => ask(model, signal, "importance"), [model]);
  if (!importance) return <Pending error={error} />;
  const total = importance.reduce((sum, { gain }) => sum + gain, 0) || 1;
  const top = importance.slice(0, SHOWN_FEATURES);
  return (
    <>
      <Card title="What matters most" note="Each column's share of all that the trees gained by splitting.">
        <Bars
          bars={top.map(({ feature, gain }) => ({
            label: feature,
            value: gain,
            text: percent(gain / total),
          }))}
        />
      </Card>
      {model.kind === "gam" && (
        <Shapes
          model={model as GamModel}
          order={importance.map(({ feature }) => feature)}
          frame={origin?.heldOut}
        />
      )}
      {origin && <ShapSummary model={model} heldOut={origin.heldOut} />}
      {model.treeCount > 0 && <TreeView model={model} />}
    </>
  );
}
