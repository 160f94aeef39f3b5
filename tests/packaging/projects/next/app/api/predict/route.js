import { readCsv } from "coppice/csv";
import { loadModel } from "coppice/predict";

export const runtime = "edge";

export async function POST(request) {
  const form = await request.formData();
  const model = await loadModel(form.get("model"), { expect: "trees" });
  const table = await readCsv(form.get("table"));
  return Response.json({ rows: table.length, last: model.predict(table.at(table.length - 1)) });
}
