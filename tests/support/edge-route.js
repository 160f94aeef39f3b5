import assert from "node:assert/strict";
import { trainBoostedTrees } from "coppice";

/** Posts a model, and a table so long that reading it must pause, to the route that predicts its last row. */
export async function assertPredictsAt(url) {
  const x = Array.from({ length: 300_000 }, (_, row) => row);
  const model = await trainBoostedTrees({ x, y: x.map(Math.sqrt) }, { target: "y", rounds: 3 });
  const body = new FormData();
  body.set("model", new Blob([model.save()]));
  body.set("table", new Blob([`x\n${x.join("\n")}`]));
  const response = await fetch(url, { method: "POST", body });
  assert.equal(response.status, 200);
  assert.deepEqual(await response.json(), { rows: x.length, last: model.predict({ x: x.at(-1) }) });
}
