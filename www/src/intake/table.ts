import type { TopicModel, TreeModel } from "coppice";
import { readTable } from "coppice/files";
import type { Data } from "../store.js";
import type { Work } from "../work.js";

/** Opens a file for `model` to score. Where the file is ambiguous, it asks the user and goes on. Call it inside `work`. */
export async function openTable(file: File, model: TreeModel | TopicModel, job?: Work): Promise<Data> {
  const like = model.kind === "topics" ? undefined : model;
  const frame = await readTable(file, { like, signal: job?.signal, onProgress: job?.onProgress });
  return { name: file.name, file, reading: {}, frame };
}
