import type { Report } from "../core/types.js";
import type { Model } from "./file.js";
import type { TopicModel, TopicTraining } from "./topics/types.js";

/** A model as a trainer gives it, with the members that `save()` leaves out. */
export type Trained<M extends Model> = M & {
  readonly report: Report;
} & (M extends TopicModel ? { readonly training: TopicTraining } : unknown);
