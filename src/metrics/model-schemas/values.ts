import { z } from "zod";
import { LONGEST_ID } from "../../runtime/validation.js";
import { FeatureMismatch } from "../../store/models/model-features.js";

/** GraphQL's Int holds no more. */
export const count = z.int32().nonnegative();
export const positiveCount = z.int32().positive();

/** Bounded, so that sums of products stay finite. */
export const real = z.number().min(-1e120).max(1e120);
export const size = real.nonnegative();
export const coefficient = z.number().min(-1e30).max(1e30);

/** From 0 to 1, with a margin for the rounding of a sum. */
export const share = z
  .number()
  .min(-1e-9)
  .max(1 + 1e-9);

export const time = z.iso.datetime();

export const name = z
  .string()
  .min(1)
  .max(LONGEST_ID)
  .regex(/^[^\0\p{Surrogate}]*$/u, "expected text with no NUL character or lone surrogate");

export function between([least, most]: readonly [number, number]): z.ZodNumber {
  return z.number().min(least).max(most);
}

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
