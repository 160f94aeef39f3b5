import { loadModel } from "coppice/predict";

const AsyncFunction = (async () => {}).constructor;
const withoutImports = (code) => code.replace(/^import .*\n/gm, "");

/** Runs the copied code for a web app on the downloaded `file`. */
export function runWebCode(code, file) {
  const run = new AsyncFunction(
    "loadModel",
    "console",
    `${withoutImports(code).replace("import.meta.url", '"file:///"')}\nreturn { input, answer };`,
  );
  return run((_, options) => loadModel(file, options), { log() {} });
}

/** Posts `input` to the copied edge function. */
export async function runEdgeCode(code, file, input) {
  const worker = await new AsyncFunction(
    "loadModel",
    "file",
    withoutImports(code).replace("export default", "return"),
  )(loadModel, file);
  return worker.fetch(new Request("http://localhost/", { method: "POST", body: JSON.stringify(input) }));
}

export async function copyCode({ page, button }, place) {
  await page.getByRole("radio", { name: place }).check();
  await button("Copy").click();
  await page.getByText("Copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}
