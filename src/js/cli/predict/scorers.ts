// The columns that `predict` adds, for each kind of model.

import type { Block } from "../../core/block.js";
import type { Frame, Label } from "../../core/types.js";
import type { TopicModel, TreeModel } from "../../entries/index.js";
import { pickRows, rowAt, type Span } from "../../frame/span.js";
import { treeModelParts } from "../../model/trees/model.js";
import { INTERVAL_OPTIONS, ROW_OPTIONS, type RowOptions } from "../../model/trees/options.js";
import { TableCheck } from "../../schema/read/check.js";
import { encodeTable } from "../../schema/read/encode.js";
import { DocumentColumn } from "../documents.js";
import { PREDICT_COMMAND_OPTIONS, TEXT_COMMAND_OPTIONS } from "../flags/options.js";
import { pick, refuseGiven, type Values } from "../flags/parse.js";
import { type Notice, noticesOf } from "../messages.js";
import { count } from "../report/format.js";
import type { Field, Reader } from "./chunk.js";

/** Gives the added cells of a row of a frame. */
export type Answers = (row: number) => Field[];

/** Some of the added columns. */
interface Part {
  names: string[];
  score(frame: Frame): Answers;
}

export interface Scorer extends Part, Reader {
  /** What it has to say of all the frames that it has scored. */
  notices(): Notice[];
}

/** Checks the chunks of a file as one table, whose rows are numbered by their lines. */
class FileCheck extends TableCheck {
  frame?: Frame;

  override add(block: Block, span: Span): void {
    const lines = new Uint32Array(span.count).map((_, at) => this.frame?.line(rowAt(span, at)) ?? 0);
    super.add(block, pickRows(lines));
  }
}

const batchPart = (names: string[], predict: (frame: Frame) => ArrayLike<Label>): Part => ({
  names,
  score(frame) {
    const values = predict(frame);
    return (row) => names.map((_, at) => values[row * names.length + at]);
  },
});

function explanationPart(model: TreeModel, top: number, options: RowOptions): Part {
  const places = Array.from({ length: Math.min(top, model.features.length) }, (_, at) => at + 1);
  const reasons = places.flatMap((place) => [`reason_${place}`, `effect_${place}`]);
  return {
    names: [...(model.classes ? ["explained"] : []), "baseline", ...reasons, "others"],
    score: (frame) => (row) => {
      const {
        label,
        baseline,
        contributions,
        others = 0,
      } = model.explain(frame.at(row), { ...options, scale: "output", top });
      const effects = contributions.flatMap(({ feature, effect }) => [feature, effect]);
      return [...(label === undefined ? [] : [label]), baseline, ...effects, others];
    },
  };
}

function treeParts(model: TreeModel, values: Values): Part[] {
  const options = pick(values, ROW_OPTIONS);
  const { explain, top, interval, level } = pick(values, { ...PREDICT_COMMAND_OPTIONS, ...INTERVAL_OPTIONS });
  const { classes } = model;
  const { outputs } = treeModelParts(model);
  const names =
    classes || outputs === 1
      ? ["prediction"]
      : Array.from({ length: outputs }, (_, at) => `prediction_${at + 1}`);
  const parts = [batchPart(names, (frame) => model.predictBatch(frame, options))];
  if (classes) {
    const names = classes.map((label) => `probability_${label}`);
    parts.push(batchPart(names, (frame) => model.predictBatch(frame, { ...options, output: "probability" })));
  }
  if (interval ?? level !== undefined)
    parts.push(
      batchPart(["low", "high"], (frame) =>
        model.predictBatch(frame, { ...options, output: "interval", level }),
      ),
    );
  if (explain ?? top !== undefined)
    parts.push(explanationPart(model, top ?? PREDICT_COMMAND_OPTIONS.top.default, options));
  return parts;
}

function treeScorer(model: TreeModel, values: Values): Scorer {
  refuseGiven(values, TEXT_COMMAND_OPTIONS, "is for topic models");
  const { schema } = treeModelParts(model);
  const parts = treeParts(model, values);
  const check = new FileCheck(schema);
  return {
    schema,
    names: parts.flatMap(({ names }) => names),
    score(frame) {
      const answers = parts.map((part) => part.score(frame));
      check.frame = frame;
      for (const _ of encodeTable(frame, schema, { ...pick(values, ROW_OPTIONS), check }).blocks);
      return (row) => answers.reduce<Field[]>((fields, of) => fields.concat(of(row)), []);
    },
    notices: () => noticesOf(check.warnings(), { line: (line) => line }),
  };
}

function topicScorer(model: TopicModel, values: Values): Scorer {
  const { explain, top, interval } = PREDICT_COMMAND_OPTIONS;
  refuseGiven(values, { explain, top, interval, ...INTERVAL_OPTIONS, ...ROW_OPTIONS }, "is for tree models");
  const documents = new DocumentColumn(pick(values, TEXT_COMMAND_OPTIONS).column, model);
  const topics = model.names.map((name, topic) => name || `topic ${topic + 1}`);
  const names = ["prediction", ...topics.map((name) => `share_${name}`)];
  let unknown = 0;
  return {
    get schema() {
      return documents.schema;
    },
    names,
    score(frame) {
      const docs = documents.read(frame);
      return (row) => {
        // Without a known word, the shares would be the prior's and say nothing of the document.
        if (model.knownWords(docs[row]).length === 0) {
          unknown++;
          return names.map(() => null);
        }
        const shares = model.infer(docs[row]);
        return [topics[shares.indexOf(Math.max(...shares))], ...shares];
      };
    },
    notices() {
      const message = `No topic was given to ${count(unknown, "row")} without a word that the model knows.`;
      return unknown > 0 ? [{ code: "NO_KNOWN_WORDS", message }] : [];
    },
  };
}

export const createScorer = (model: TreeModel | TopicModel, values: Values): Scorer =>
  model.kind === "topics" ? topicScorer(model, values) : treeScorer(model, values);
