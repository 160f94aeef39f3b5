// The functions that an exported module exports.

import { checkOptions } from "../../../core/options.js";
import type { Label, Row } from "../../../core/types.js";
import type { TextScorer } from "../../../model/trees/linear/scorer.js";
import { ROW_OPTIONS, type RowOptions } from "../../../model/trees/options.js";
import { classesOf, decidedClass, probabilityIndex, thresholdOf } from "../../../model/trees/outputs.js";
import { createRowReader } from "../../../schema/read/row.js";
import { type Schema, totalFeatures } from "../../../schema/schema.js";
import type { CurveFunction } from "./curves.js";
import { type Ensemble, treeSummer } from "./trees.js";

interface ModelData extends Ensemble {
  schema: Schema;
  texts: TextScorer[];
  curve: CurveFunction;
  factor: number;
}

/** Gives a row's margins, or its predictions if they are to be `linked`. */
function createScorer(model: ModelData) {
  const { schema, texts, curve, factor } = model;
  const reader = createRowReader(schema, totalFeatures(schema.columns));
  const sumTrees = treeSummer(model);
  return (method: string, row: Row, options: RowOptions | undefined, linked: boolean): number[] => {
    // `rows.map(predict)` passes an index as the options.
    if (typeof options === "object") checkOptions(method, options, ROW_OPTIONS);
    thresholdOf(schema, options?.threshold);
    const margins = sumTrees(reader.encode(row, options?.allowAbsent));
    for (const text of texts) {
      const more = text.margins([reader.texts[text.index]], margins.length);
      for (let output = 0; output < more.length; output++) margins[output] += more[output];
    }
    return linked ? curve(margins.map((margin) => margin * factor)) : margins;
  };
}

export function regressor(model: ModelData) {
  const score = createScorer(model);
  return {
    predict(row: Row, options?: RowOptions): number | number[] {
      const values = score("predict", row, options, true);
      return values.length === 1 ? values[0] : values;
    },
  };
}

export function classifier(model: ModelData) {
  const score = createScorer(model);
  const { schema } = model;
  const ofEachClass = (values: number[]): number[] =>
    values.length === 1 ? [1 - values[0], values[0]] : values;
  return {
    predict(row: Row, options?: RowOptions): Label {
      const threshold = options?.threshold ?? schema.threshold;
      const values = score("predict", row, options, threshold !== undefined);
      return classesOf(schema)[decidedClass(schema, values, 0, values.length, threshold)];
    },
    probability(row: Row, label?: Label, options?: RowOptions): number {
      const index = probabilityIndex(schema, label);
      return ofEachClass(score("probability", row, options, true))[index];
    },
    probabilities: (row: Row, options?: RowOptions): number[] =>
      ofEachClass(score("probabilities", row, options, true)),
  };
}
