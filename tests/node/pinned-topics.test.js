import { trainTopics } from "coppice";
import { continued, testPins } from "../support/pins.js";
import { generate } from "../support/tables.js";

const documents = generate(2000, (random, document) =>
  Array.from({ length: 40 }, () => {
    const topic = random() < 0.8 ? document % 6 : Math.floor(random() * 6);
    return `t${topic}w${Math.floor(60 * random() * random())}`;
  }),
);

const topics =
  (options, corpus = documents) =>
  (run) =>
    trainTopics(corpus, { topics: 9, iterations: 21, ...options, ...run });

testPins("every sampler", [
  ["topics, with the sampler left to choose", topics(), "ea24a2af011c78cb"],
  [
    "topics by the exact Gibbs sampler",
    topics({ sampler: "gibbs" }, documents.slice(0, 100)),
    "d414835a4f7f4293",
  ],
  ["topics by the dense kernel", topics({ sampler: "dense" }), "ea24a2af011c78cb"],
  ["topics by the sparse kernel", topics({ sampler: "sparse", topics: 70 }), "a8757b32b68cab42"],
  ["topics by LightLDA", topics({ sampler: "lightlda" }), "ce636a3c4b47bedd"],
  ["topics, until the likelihood levels off", topics({ iterations: undefined }), "6bb7e9611ec2b491"],
  [
    "topics from an earlier model",
    continued(topics({ iterations: 5 }), topics({ iterations: 5 })),
    "e513b39d88681b33",
  ],
]);
