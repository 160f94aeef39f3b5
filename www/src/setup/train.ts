// Trains a model on the open data, or sets a shelved one beside the data that it was trained on.

import { loadModel, type RunOptions } from "coppice";
import { pause } from "../pacing.js";
import { adopt, resultOf, testKey } from "../results.js";
import type { Settings } from "../settings.js";
import { findEntry } from "../shelf/entries.js";
import { readBytes, type Shelved } from "../shelf/storage.js";
import {
  type Data,
  type Origin,
  type Result,
  state,
  type TopicResult,
  type TreeResult,
  update,
} from "../store.js";
import { assess } from "../tables/assess.js";
import { type Split, split } from "../tables/split.js";
import { trainTable } from "../tables/train.js";
import { carryNames } from "../topics/names.js";
import { mixturesOf, trainText } from "../topics/train.js";
import { type Work, work } from "../work.js";
import { holdsClasses, settle } from "./fit.js";

const originOf = ({ frame, file, reading }: Data, settings: Settings): Origin => ({
  frame,
  file,
  reading,
  settings,
});

export async function loadShelved(entry: Shelved): Promise<Result> {
  return resultOf(await loadModel(await readBytes(entry)), entry.name, entry.key);
}

async function withScores(result: TreeResult, origin: Origin, parts: Split, job: Work): Promise<Result> {
  job.stage("Scoring the held-out rows");
  job.about(parts.heldOut);
  return {
    ...result,
    origin: { ...origin, ...(await assess(result.model, parts, origin.settings.target, job.signal)) },
  };
}

async function withMixtures(result: TopicResult, origin: Origin, job: Work): Promise<TopicResult> {
  job.stage("Reading the topics");
  const column = origin.settings.text;
  return {
    ...result,
    column,
    origin: { ...origin, ...(await mixturesOf(result.model, origin.frame, column, job)) },
  };
}

async function startTraining(job: Work): Promise<RunOptions> {
  const stopper = new AbortController();
  job.stage("Training", () => stopper.abort());
  await pause();
  return { signal: job.signal, onProgress: job.onProgress, finishEarly: stopper.signal };
}

async function trainTrees(data: Data, settings: Settings, job: Work): Promise<Result> {
  job.stage("Holding out rows to test on");
  const parts = await split(data.frame, settings, job.signal);
  job.about(parts.training);
  // The package would fit an amount's intervals or a forecast's trend to the rows that it is given to watch.
  const watched = holdsClasses(settings, data.frame) && !settings.time ? parts.heldOut : undefined;
  const model = await trainTable(parts.training, settings, await startTraining(job), watched);
  return withScores((await resultOf(model, data.name)) as TreeResult, originOf(data, settings), parts, job);
}

/** The topics that the user last worked on with this data. */
async function earlierTopics(): Promise<Result | undefined> {
  const { result, follows } = state;
  if (result?.kind === "topics") return result;
  // After a change of goal, they are on the shelf.
  const entry = result
    ? state.shelf.find(({ names, name }) => names && name === result.name)
    : findEntry(follows?.key);
  return entry?.names && loadShelved(entry);
}

async function trainTopics(data: Data, settings: Settings, job: Work): Promise<Result> {
  const model = await trainText(data.frame, settings, await startTraining(job));
  const fresh = await withMixtures(
    (await resultOf(model, data.name)) as TopicResult,
    originOf(data, settings),
    job,
  );
  const before = await earlierTopics();
  return before?.kind === "topics"
    ? { ...fresh, ...carryNames(before, fresh, settings.seeds.length) }
    : fresh;
}

export async function trainWithin(job: Work, data: Data): Promise<void> {
  const chosen = state.settings;
  const settings = settle(chosen, data.frame);
  job.about(data.frame);
  await adopt(
    await (settings.mode === "topics" ? trainTopics : trainTrees)(data, settings, job),
    data,
    job.signal,
  );
  if (state.settings === chosen) update({ edited: false });
}

export const train = (data: Data): Promise<void> =>
  work("Training", "Could not train", (job) => trainWithin(job, data));

/** Resolves with false, and shows nothing, unless the rows that are held out are those that the model was tested on. */
export async function resume(entry: Shelved, data: Data, job: Work): Promise<boolean> {
  const { settings } = entry;
  if (!settings) return false;
  const parts = settings.mode === "trees" ? await split(data.frame, settings, job.signal) : undefined;
  const testedOn = await testKey(data, parts ? settings.target : settings.text, parts?.heldOutRows);
  if (testedOn !== entry.testedOn) return false;
  const [result, origin] = [await loadShelved(entry), originOf(data, settings)];
  const whole =
    result.kind === "topics"
      ? withMixtures(result, origin, job)
      : withScores(result, origin, parts as Split, job);
  await adopt(await whole, data, job.signal);
  update({ settings, edited: false });
  return true;
}
