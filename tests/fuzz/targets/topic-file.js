import assert from "node:assert/strict";
import { inferTopics, loadModel, matchTopics, trainTopics } from "coppice";
import { mutateFile } from "../container.js";
import { documents } from "../seeds.js";
import { useModel } from "../use-model.js";
import { unlessRefused } from "../verdict.js";

const texts = documents(40);
const tokens = texts.map((text) => text.split(" "));
const brief = { iterations: 3, threads: 1 };
const models = await Promise.all([
  trainTopics(texts, {
    ...brief,
    topics: 3,
    text: { phrases: true, maxDocumentShare: 1, stopWords: ["slow"] },
  }),
  trainTopics(tokens, { ...brief, topics: 1 }),
  trainTopics(tokens, { ...brief, topics: 70, alpha: 0.1 }),
  trainTopics(tokens, { ...brief, topics: 4, sampler: "mixture", seeds: { first: [tokens[0][0]] } }),
]);
const files = models.map((model) => model.save());

export const generate = (dice) => mutateFile(files, dice);
export const open = (bytes) => loadModel(bytes);

export async function use(model, dice) {
  await useModel(model, dice);
  assert.ok(model.names.every((name) => typeof name === "string" && name !== ""));
  assert.equal(matchTopics(model, models[0]).length, model.topics);
  if (!dice.chance(0.1)) return;
  await unlessRefused(() => inferTopics(model, texts.slice(0, 4), { threads: 1 }));
  await unlessRefused(() => trainTopics(texts, { ...brief, continueFrom: model }));
}
