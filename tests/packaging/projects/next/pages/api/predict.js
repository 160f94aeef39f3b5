// In the Pages Router, since Next.js 16.5 with webpack omits a manifest that this route needs in the App Router.
import { readCsv } from "coppice/csv";
import { loadModel } from "coppice/predict";

export const config = { runtime: "edge" };

export default async function predict(request) {
  const form = await request.formData();
  const model = await loadModel(form.get("model"), { expect: "trees" });
  const table = await readCsv(form.get("table"));
  return Response.json({ rows: table.length, last: model.predict(table.at(table.length - 1)) });
}
