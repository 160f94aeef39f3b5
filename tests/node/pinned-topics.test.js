import { trainTopics } from "coppice";
import { continued, testPins } from "../support/pins.js";
import { generate } from "../support/tables.js";

const documents = generate(2000, (random, document) =>
  Array.from({ length: 40 }, () => {
    const topic = random() < 0.8 ? document % 6 : Math.floor(random() * 6);
    return `t${topic}w${Math.floor(60 * random() * random())}`;
  }),
);

const short = documents.map((tokens) => tokens.slice(0, 6));

const topics =
  (options, corpus = documents) =>
  (run) =>
    trainTopics(corpus, { topics: 9, iterations: 21, ...options, ...run });

testPins("every sampler", [
  ["topics, with the sampler left to choose", topics(), "4d724454bb1a984d"],
  [
    "topics by the exact Gibbs sampler",
    topics({ sampler: "gibbs" }, documents.slice(0, 100)),
    "5b1c9d228ff59a32",
  ],
  ["topics by the dense kernel", topics({ sampler: "dense" }), "4d724454bb1a984d"],
  ["topics by the sparse kernel", topics({ sampler: "sparse", topics: 70 }), "c9787c3647edc674"],
  ["topics by LightLDA", topics({ sampler: "lightlda" }), "87432342b1e7cefd"],
  ["topics, until the likelihood levels off", topics({ iterations: undefined }), "113f0b743256626d"],
  ["short texts, by a mixture", topics({}, short), "9ed17ece826e8c5a"],
  [
    "short texts, with seeds and a count chosen",
    topics({ topics: "auto", seeds: { one: ["t1w0"] } }, short),
    "cd65d1dc6551b957",
  ],
  [
    "topics from an earlier model",
    continued(topics({ iterations: 5 }), topics({ iterations: 5 })),
    "11e50100f04fa568",
  ],
]);
