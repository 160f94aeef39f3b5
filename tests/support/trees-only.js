import { loadModel } from "coppice";
import { putTogether, takeApart } from "../fuzz/container.js";

/** The model without its linear part, which would add to the margins that its trees give. */
export function withTreesOnly(model) {
  const { header, sections } = takeApart(model.save());
  return loadModel(putTogether({ header, sections: sections.filter(({ tag }) => tag !== "TEXT") }));
}
