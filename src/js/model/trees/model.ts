import { CoppiceError, show } from "../../core/errors.js";
import { checkOptions, integer } from "../../core/options.js";
import type { Label, Report, Row, Table } from "../../core/types.js";
import { TableCheck } from "../../schema/read/check.js";
import { encodeTable } from "../../schema/read/encode.js";
import { createRowReader, type RowReader } from "../../schema/read/row.js";
import { absentEntry, SCHEMA, totalFeatures } from "../../schema/schema.js";
import { checkFile, type ModelFile, modelMembers } from "../file.js";
import { loadPredictor } from "../predictor.js";
import { contributions } from "./contributions.js";
import { readHead, type TreeHead, writeHead } from "./head.js";
import { importance, intercepts, shapes, treeReader } from "./inspect.js";
import {
  BATCH_OPTIONS,
  type BatchOptions,
  explainOptions,
  ROW_OPTIONS,
  type RowOptions,
  SHAPES_OPTIONS,
} from "./options.js";
import { classesOf, classIndex, needsLink, predictedClass, shapeBatch } from "./outputs.js";
import { createTreeScorer } from "./scorer.js";
import type { GamModel, Importance, Tree, TreeModel } from "./types.js";

export interface TreeModelParts extends TreeHead {
  /** The trees section of the file. */
  trees: Uint8Array;
  report?: Report;
}

const partsOf = new WeakMap<object, TreeModelParts & { outputs: number }>();

/** Gives a model's parts and its number of margins. The parts must not be changed or transferred. */
export function treeModelParts(model: TreeModel): TreeModelParts & { outputs: number } {
  const parts = partsOf.get(model);
  if (parts) return parts;
  const advice = "from a trainer, loadModel or importModel";
  throw new CoppiceError("INVALID_MODEL", `Expected a tree model ${advice}, not ${show(model)}.`);
}

export async function createTreeModel(parts: TreeModelParts): Promise<TreeModel> {
  await loadPredictor();
  return buildModel(parts, { kind: "trees", head: writeHead(parts), body: parts.trees });
}

export function openTreeModel(file: ModelFile): TreeModel {
  const head = readHead(file.head, file.version);
  // The head is written anew, since it may have been migrated.
  return buildModel({ ...head, trees: file.body }, { ...file, head: writeHead(head) });
}

/** The index and the sign of a class's margin. The first of two classes has the second's, negated. */
const marginOf = (index: number, outputs: number): [number, number] =>
  outputs === 1 ? [0, index === 0 ? -1 : 1] : [index, 1];

function gamMembers({ schema, trees }: TreeModelParts, outputs: number): Omit<GamModel, keyof TreeModel> {
  const bases = intercepts(trees);
  return {
    intercept: bases[outputs - 1],
    intercepts: bases,
    shapes(options) {
      checkOptions("shapes", options, SHAPES_OPTIONS);
      if (options?.label === undefined) return shapes(schema, trees, outputs - 1, 1);
      return shapes(schema, trees, ...marginOf(classIndex(schema, options.label), outputs));
    },
  };
}

function buildModel(parts: TreeModelParts, file: ModelFile): TreeModel {
  const { kind, schema, trees } = parts;
  const { columns, classes, task, target } = schema;
  const features = totalFeatures(columns);
  const scorer = createTreeScorer(trees, features);
  const { outputs, treeCount } = scorer;
  checkFile(!classes || classes.length === Math.max(outputs, 2), "its trees do not fit its classes");

  let reader: RowReader;
  let readTree: (index: number) => Tree;
  let importances: Importance[];
  const encode = (row: Row, options?: RowOptions): Float64Array => {
    reader ??= createRowReader(schema, features);
    return reader.encode(row, options?.allowAbsent);
  };
  const score = (method: string, row: Row, options: RowOptions | undefined, linked: boolean) => {
    if (options !== undefined) checkOptions(method, options, ROW_OPTIONS);
    return scorer.row(encode(row, options), linked);
  };

  const model: TreeModel = {
    kind,
    task,
    ...(target !== undefined && { target }),
    features: columns.map(({ name, type, categories }) =>
      categories ? { name, type, categories: [...categories] } : { name, type },
    ),
    ...(classes && { classes: [...classes] }),
    treeCount,
    ...modelMembers(file, parts.report),
    ...(kind === "gam" && gamMembers(parts, outputs)),

    predict(row, options) {
      const scores = score("predict", row, options, !classes);
      if (classes) return classes[predictedClass(scores, 0, outputs)];
      return outputs === 1 ? scores[0] : [...scores];
    },
    probability(row, label, options) {
      if (label === undefined && classesOf(schema).length > 2) {
        throw new CoppiceError("INVALID_OPTION", "With more than two classes, probability needs a label.", {
          option: "label",
        });
      }
      const index = label === undefined ? 1 : classIndex(schema, label);
      const scores = score("probability", row, options, true);
      return outputs > 1 ? scores[index] : index === 1 ? scores[0] : 1 - scores[0];
    },
    probabilities(row, options) {
      const scores = score("probabilities", row, options, needsLink(schema, "probability"));
      return outputs > 1 ? [...scores] : [1 - scores[0], scores[0]];
    },
    margins: (row, options) => [...score("margins", row, options, false)],

    predictBatch: ((table: Table, options?: BatchOptions): Float64Array | Label[] => {
      checkOptions("predictBatch", options, { ...ROW_OPTIONS, ...BATCH_OPTIONS });
      const linked = needsLink(schema, options?.output);
      const { rows, blocks } = encodeTable(table, schema, options);
      const values = scorer.blocks(blocks, rows, absentEntry(schema), linked);
      return shapeBatch(schema, values, outputs, options?.output);
    }) as TreeModel["predictBatch"],

    explain(row, options) {
      checkOptions("explain", options, { ...ROW_OPTIONS, ...explainOptions(outputs) });
      const { label, output } = options ?? {};
      if (label !== undefined && output !== undefined) {
        throw new CoppiceError("INVALID_OPTION", "explain takes a label or an output, but not both.", {
          option: "output",
        });
      }
      const values = encode(row, options);
      let index = output ?? 0;
      if (label !== undefined) index = classIndex(schema, label);
      else if (outputs === 1) index = 1;
      else if (classes) index = output ?? predictedClass(scorer.row(values, false), 0, outputs);
      const [margin, sign] = marginOf(index, outputs);
      // Adding 0 turns -0 into 0.
      const effects = scorer.explain(values, margin).map((effect) => sign * effect + 0);
      return {
        ...(classes && { label: classes[index] }),
        baseline: effects[features],
        contributions: contributions(columns, reader.cells(row), values, effects),
      };
    },

    check(table, options) {
      checkOptions("check", options, ROW_OPTIONS);
      const check = new TableCheck(schema);
      for (const _ of encodeTable(table, schema, { ...options, check }).blocks);
      return check.warnings();
    },

    importance() {
      importances ??= importance(schema, trees);
      return importances.map((one) => ({ ...one }));
    },
    tree(index) {
      if (!integer(0, treeCount - 1).accepts(index)) {
        throw new CoppiceError(
          "INVALID_OPTION",
          `There is no tree ${show(index)}: the model has ${treeCount}.`,
        );
      }
      readTree ??= treeReader(schema, trees);
      return readTree(index);
    },
  };
  partsOf.set(model, { ...parts, outputs });
  return Object.defineProperty(model, SCHEMA, { value: schema });
}
