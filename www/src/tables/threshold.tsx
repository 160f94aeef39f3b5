import type { Label } from "coppice";
import type { JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { shortPercent } from "../format.js";
import { setThreshold } from "../results.js";
import type { TreeResult } from "../store.js";
import { thresholdOf } from "./decision.js";
import { outcomeName } from "./units.js";

/** A class that is rarer than this has small probabilities, and needs the finer steps. */
const RARE = 0.03;

function stepFor({ model, origin }: TreeResult): number {
  const own = origin?.scores.classes?.find(({ label }) => label === model.positive);
  return origin && own && own.rows < RARE * origin.heldOut.length ? 0.001 : 0.01;
}

/** The threshold, and its slider if the model has a positive class. The model is saved once the slider is let go. */
export function useThreshold(
  result: TreeResult,
): [threshold: number | undefined, slider: JSX.Element | false] {
  const { model } = result;
  const [dragged, setDragged] = useState<number>();
  useEffect(() => setDragged(undefined), [result.threshold]);
  const id = useId();
  const threshold = dragged ?? thresholdOf(result);
  const value = threshold ?? 0.5;
  const slider = (positive: Label) => (
    <div class="threshold">
      <p>
        <label for={id}>Threshold</label>: it answers {outcomeName(model, positive)} from a chance of{" "}
        <strong>{shortPercent(value)}</strong>
      </p>
      <input
        {...{ id, value }}
        type="range"
        min={0}
        max={1}
        step={stepFor(result)}
        aria-valuetext={shortPercent(value)}
        onInput={({ currentTarget }) => setDragged(currentTarget.valueAsNumber)}
        onChange={({ currentTarget }) => setThreshold(result, currentTarget.valueAsNumber)}
      />
      <p class="note ends">
        <span>Catch more</span>
        <span>Fewer false alarms</span>
      </p>
    </div>
  );
  return [threshold, model.positive !== undefined && slider(model.positive)];
}
