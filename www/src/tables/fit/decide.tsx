import type { Label, Scores, TreeModel } from "coppice";
import type { ComponentChildren } from "preact";
import { count, percent } from "../../format.js";
import { setThreshold } from "../../results.js";
import { train } from "../../setup/train.js";
import { changeSettings, type TreeResult, useStore } from "../../store.js";
import { Card, Figures } from "../../ui/parts.js";
import { outcomeName } from "../units.js";
import { balancedThreshold } from "./decided.js";

interface Props {
  result: TreeResult;
  positive: Label;
  /** The scores at the slider's threshold. */
  scores: Scores;
  slider: ComponentChildren;
}

/** Two classes need a positive one before they can have a threshold. */
export function ChoosePositive({ model: { classes = [], target } }: { model: TreeModel }) {
  const { data, settings } = useStore();
  if (!data || settings.mode !== "trees" || settings.target !== target) return null;
  const choose = (label: Label): void => {
    changeSettings({ positive: String(label) });
    void train(data);
  };
  return (
    <Card
      title="Where to draw the line"
      note="Say which outcome you are looking for. The model trains again, and you can then set how readily it gives that answer."
    >
      <div class="row">
        {classes.map((label) => (
          <button key={label} type="button" class="button" onClick={() => choose(label)}>
            Look for “{String(label)}”
          </button>
        ))}
      </div>
    </Card>
  );
}

export function Decide({ result, positive, scores, slider }: Props) {
  const { metrics, confusion = [] } = scores;
  const wanted = result.model.classes?.indexOf(positive) ?? 1;
  const caught = confusion[wanted][wanted];
  const flagged = confusion.reduce((sum, row) => sum + row[wanted], 0);
  const real = confusion[wanted].reduce((sum, rows) => sum + rows, 0);
  const balanced = balancedThreshold(scores);
  return (
    <Card
      half
      title="Where to draw the line"
      note={`For ${outcomeName(result.model, positive)}. Your choice is saved in the model, and used in “What if” and the downloads.`}
    >
      {slider}
      <Figures
        items={[
          {
            label: "Recall",
            value: real > 0 ? percent(metrics.recall) : "–",
            note: `It catches ${count(caught)} of the ${count(real)} real cases.`,
          },
          {
            label: "Precision",
            value: flagged > 0 ? percent(metrics.precision) : "–",
            note:
              flagged > 0
                ? `Of the ${count(flagged)} that it flags, ${count(caught)} are real.`
                : "It flags no row.",
          },
        ]}
      />
      {balanced !== undefined && (
        <button type="button" class="button small" onClick={() => setThreshold(result, balanced)}>
          Balance the two
        </button>
      )}
    </Card>
  );
}
