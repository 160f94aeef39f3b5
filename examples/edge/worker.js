import { CoppiceError, loadModel } from "coppice/predict";
import bytes from "./model.coppice";

const REASONS = 3;
const MAX_BODY_BYTES = 100_000;

// At the top level, loading is part of the Worker's start, and counts against no request's CPU limit.
const model = await loadModel(bytes, { expect: "trees" });

const refuse = (status, error, headers) => Response.json(error, { status, headers });

/** The body, or undefined once it grows too long. */
async function readBody(request) {
  const chunks = [];
  let length = 0;
  for await (const chunk of request.body ?? []) {
    length += chunk.length;
    if (length > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new Blob(chunks).text();
}

function answer(row) {
  const prediction = model.predict(row);
  const label = model.classes && prediction;
  const { contributions } = model.explain(row, { label });
  return {
    prediction,
    probability: model.classes && model.probability(row, label),
    reasons: contributions.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)).slice(0, REASONS),
  };
}

export default {
  async fetch(request) {
    if (request.method !== "POST") return refuse(405, { error: "POST one row as JSON." }, { Allow: "POST" });
    const body = await readBody(request);
    if (body === undefined) return refuse(413, { error: `The body is over ${MAX_BODY_BYTES} bytes.` });
    try {
      return Response.json(answer(JSON.parse(body)));
    } catch (error) {
      if (error instanceof SyntaxError) return refuse(400, { error: "The body is not JSON." });
      if (!(error instanceof CoppiceError && error.code === "INVALID_DATA")) throw error;
      return refuse(400, { error: error.message, column: error.column });
    }
  },
};
