import { z } from "zod";
import { FeatureMismatch } from "../../store/models/model-features.js";
import { name } from "./values.js";

export const featureNames = z.array(name).max(1000).optional();

/** A refinement that refuses a model whose features `align` cannot find. */
export function hasKnownFeatures<Model>(align: (model: Model) => unknown) {
  return (model: Model, context: z.RefinementCtx): void => {
    try {
      align(model);
    } catch (error) {
      if (!(error instanceof FeatureMismatch)) throw error;
      context.addIssue({ code: "custom", message: `it ${error.message}` });
    }
  };
}
