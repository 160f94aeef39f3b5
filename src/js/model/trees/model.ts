import { CoppiceError, refuseOption, show } from "../../core/errors.js";
import { checkOptions, integer } from "../../core/options.js";
import type { Label, Report, Row, Table } from "../../core/types.js";
import { TableCheck } from "../../schema/read/check.js";
import { encodeTable } from "../../schema/read/encode.js";
import { createRowReader, type RowReader } from "../../schema/read/row.js";
import { absentEntry, SCHEMA, totalFeatures } from "../../schema/schema.js";
import { checkFile, type ModelFile, modelMembers, SAVE_OPTIONS } from "../file.js";
import { loadPredictor } from "../predictor.js";
import { contributions, setWords, withWords } from "./contributions.js";
import { readHead, type TreeHead, writeHead } from "./head.js";
import { importance, intercepts, shapes, treeReader } from "./inspect.js";
import { INTERVAL_TAG, type Intervals, readIntervals } from "./intervals.js";
import type { TextEffects, TextScorer } from "./linear/scorer.js";
import {
  BATCH_OPTIONS,
  type BatchOptions,
  explainOptions,
  INTERVAL_OPTIONS,
  ROW_OPTIONS,
  type RowOptions,
  SHAPES_OPTIONS,
  TREE_SAVE_OPTIONS,
} from "./options.js";
import { outputEffects } from "./output-effects.js";
import {
  batchBounds,
  chanceOf,
  classesOf,
  classIndex,
  decidedClass,
  needsLink,
  predictedClass,
  probabilityIndex,
  requireIntervals,
  shapeBatch,
  thresholdOf,
} from "./outputs.js";
import { createTreeScorer } from "./scorer.js";
import type { TreeSection } from "./section/layout.js";
import { readSection } from "./section/read.js";
import type { Explanation, GamModel, Importance, Tree, TreeMembers, TreeModel } from "./types.js";

export interface TreeModelParts extends TreeHead {
  /** The trees section of the file. */
  trees: Uint8Array;
  sections?: ModelFile["sections"];
  report?: Report;
}

interface OpenedParts extends TreeModelParts {
  outputs: number;
  intervals?: Intervals;
  texts: TextScorer[];
}

const partsOf = new WeakMap<object, OpenedParts>();

/** Gives a model's parts and its number of margins. The parts must not be changed or transferred. */
export function treeModelParts(model: TreeModel): OpenedParts {
  const parts = partsOf.get(model);
  if (parts) return parts;
  const advice = "from a trainer, loadModel or importModel";
  throw new CoppiceError("INVALID_MODEL", `Expected a tree model ${advice}, not ${show(model)}.`);
}

export async function createTreeModel(parts: TreeModelParts): Promise<TreeModel> {
  await loadPredictor();
  return buildModel(parts, {
    kind: "trees",
    head: writeHead(parts),
    body: parts.trees,
    sections: parts.sections,
  });
}

export function openTreeModel(file: ModelFile): TreeModel {
  const head = readHead(file.head, file.version);
  // The head is written anew, since it may have been migrated.
  return buildModel(
    { ...head, trees: file.body, sections: file.sections },
    { ...file, head: writeHead(head) },
  );
}

/** The index and the sign of a class's margin. The first of two classes has the second's, negated. */
const marginOf = (index: number, outputs: number): [number, number] =>
  outputs === 1 ? [0, index === 0 ? -1 : 1] : [index, 1];

function gamMembers({ schema, trees }: TreeModelParts, outputs: number): Omit<GamModel, keyof TreeModel> {
  const bases = intercepts(trees);
  const usual = marginOf(schema.positive ?? Math.max(outputs - 1, 1), outputs);
  return {
    intercept: usual[1] * bases[usual[0]],
    intercepts: bases,
    shapes(options) {
      checkOptions("shapes", options, SHAPES_OPTIONS);
      if (options?.label === undefined) return shapes(schema, trees, ...usual);
      return shapes(schema, trees, ...marginOf(classIndex(schema, options.label), outputs));
    },
  };
}

/** Keeps the `count` strongest contributions. */
function strongest(explanation: Explanation, count: number): Explanation {
  const rest = explanation.contributions
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
    .splice(count);
  return { ...explanation, others: rest.reduce((sum, { effect }) => sum + effect, 0) };
}

function buildModel(parts: TreeModelParts, file: ModelFile): TreeModel {
  const { kind, schema, trees } = parts;
  const { columns, classes, task, target, positive, threshold } = schema;
  const features = totalFeatures(columns);
  const scorer = createTreeScorer(trees, columns, parts.sections?.TEXT);
  const { outputs, treeCount } = scorer;
  checkFile(!classes || classes.length === Math.max(outputs, 2), "its trees do not fit its classes");
  const intervalSection = parts.sections?.[INTERVAL_TAG];
  const intervals = intervalSection && readIntervals(intervalSection);
  const factors = intervals ? createTreeScorer(intervals.trees, columns) : scorer;
  checkFile(
    !intervals || (task === "regression" && outputs * factors.outputs === 1),
    "its intervals are malformed",
  );

  let link: TreeSection;
  let reader: RowReader;
  let readTree: (index: number) => Tree;
  let importances: Importance[];
  const encode = (row: Row, options?: RowOptions): Float64Array => {
    thresholdOf(schema, options?.threshold);
    reader ??= createRowReader(schema, features);
    return reader.encode(row, options?.allowAbsent);
  };
  const score = (method: string, row: Row, options: RowOptions | undefined, linked: boolean) => {
    if (options !== undefined) checkOptions(method, options, ROW_OPTIONS);
    return scorer.row(encode(row, options), reader.texts, linked);
  };

  const model: TreeMembers<Label | number[], Float64Array | Label[]> & Pick<TreeModel, "kind"> = {
    kind,
    task,
    ...(target !== undefined && { target }),
    features: columns.map(({ name, type, categories }) =>
      categories ? { name, type, categories: [...categories] } : { name, type },
    ),
    ...(classes && { classes: [...classes] }),
    ...(classes && positive !== undefined && { positive: classes[positive] }),
    ...(threshold !== undefined && { threshold }),
    treeCount,
    ...modelMembers(file, parts.report),
    ...(kind === "gam" && gamMembers(parts, outputs)),

    save(options) {
      checkOptions("save", options, { ...SAVE_OPTIONS, ...TREE_SAVE_OPTIONS });
      const { threshold: given, ...others } = options ?? {};
      const head = writeHead({ ...parts, schema: { ...schema, threshold: thresholdOf(schema, given) } });
      return modelMembers({ ...file, head }).save(others);
    },

    predict(row, options) {
      const least = options?.threshold ?? threshold;
      const scores = score("predict", row, options, !classes || least !== undefined);
      if (classes) return classes[decidedClass(schema, scores, 0, outputs, least)];
      return outputs === 1 ? scores[0] : [...scores];
    },
    probability(row, label, options) {
      const index = probabilityIndex(schema, label);
      return chanceOf(score("probability", row, options, true), 0, outputs, index);
    },
    probabilities(row, options) {
      classesOf(schema);
      const scores = score("probabilities", row, options, true);
      return outputs > 1 ? [...scores] : [1 - scores[0], scores[0]];
    },
    margins: (row, options) => [...score("margins", row, options, false)],
    interval(row, options) {
      checkOptions("interval", options, { ...ROW_OPTIONS, ...INTERVAL_OPTIONS });
      const { bounds } = requireIntervals(schema, intervals);
      const values = encode(row, options);
      const level = options?.level ?? INTERVAL_OPTIONS.level.default;
      const [low, high] = bounds(
        scorer.row(values, reader.texts, true)[0],
        factors.row(values, reader.texts, true)[0],
        level,
      );
      return { low, high };
    },

    predictBatch: ((table: Table, options?: BatchOptions): Float64Array | Label[] => {
      checkOptions("predictBatch", options, { ...ROW_OPTIONS, ...BATCH_OPTIONS, ...INTERVAL_OPTIONS });
      const linked = needsLink(schema, options);
      const scoreTable = (by: typeof scorer): Float64Array => {
        const { rows, blocks } = encodeTable(table, schema, { ...options, keepsTexts: true });
        return by.blocks(blocks, rows, absentEntry(schema), linked);
      };
      return options?.output === "interval"
        ? batchBounds(
            requireIntervals(schema, intervals),
            scoreTable(scorer),
            scoreTable(factors),
            options.level,
          )
        : shapeBatch(schema, scoreTable(scorer), outputs, options);
    }) as TreeModel["predictBatch"],

    explain(row, options) {
      checkOptions("explain", options, { ...ROW_OPTIONS, ...explainOptions(outputs) });
      const { label, output, scale, top } = options ?? {};
      if (label !== undefined && output !== undefined)
        refuseOption("output", "explain takes a label or an output, but not both.");
      const values = encode(row, options);
      const predicted = (): number =>
        classes ? predictedClass(scorer.row(values, reader.texts, false), 0, outputs) : 0;
      let index: number;
      if (label !== undefined) index = classIndex(schema, label);
      else if (outputs > 1) index = output ?? predicted();
      // The one margin counts as the second class's.
      else index = classes && output === undefined ? (positive ?? predicted()) : 1;
      let words: TextEffects[] = [];
      const effectsOf = (of: number): Float64Array => {
        const [margin, sign] = marginOf(of, outputs);
        words = scorer.explainTexts(reader.texts, margin, sign);
        // Adding 0 turns -0 into 0.
        return scorer.explain(values, margin).map((effect) => sign * effect + 0);
      };
      let effects: Float64Array;
      if (scale === "output") {
        link ??= readSection(trees);
        effects = outputEffects(link, (of) => withWords(effectsOf(of), words), index, outputs);
        setWords(words, effects.subarray(features));
      } else effects = effectsOf(index);
      const explanation = {
        ...(classes && { label: classes[index] }),
        baseline: effects[effects.length - 1],
        contributions: contributions(columns, reader.cells(row), values, effects, words),
      };
      return top ? strongest(explanation, top) : explanation;
    },

    check(table, options) {
      checkOptions("check", options, ROW_OPTIONS);
      const check = new TableCheck(schema);
      for (const _ of encodeTable(table as Table, schema, { ...options, check }).blocks);
      return check.warnings();
    },

    importance() {
      importances ??= importance(schema, trees, scorer.linear);
      return importances.map((one) => ({ ...one }));
    },
    tree(index) {
      if (!integer(0, treeCount - 1).accepts(index)) {
        throw new CoppiceError(
          "INVALID_OPTION",
          `There is no tree ${show(index)}: the model has ${treeCount}.`,
          { option: "index" },
        );
      }
      readTree ??= treeReader(schema, trees);
      return readTree(index);
    },
  };
  partsOf.set(model, { ...parts, outputs, intervals, texts: scorer.linear });
  return Object.defineProperty(model, SCHEMA, { value: schema }) as TreeModel;
}
