import { quote } from "../../runtime/reprise-error.js";

/** A model as it is stored, with the names of its columns in order. Those of Reprise 0.1.0 have none. */
export type Named<Content> = Content & { features?: string[] };

/** How one kind of model is stored with the names of its features, so that it outlasts a change of their list. */
export interface FeatureNaming<Content> {
  name: (content: Content) => Named<Content>;
  /** The model with its columns where this code has them. Throws `FeatureMismatch`. */
  align: (stored: Named<Content>) => Content;
}

/** A model's features are not ones that this code can give it. The message follows "the model". */
export class FeatureMismatch extends Error {}

/** For each of a model's features, its position among those that this code computes. */
export function positionsOf(features: readonly string[], known: readonly string[]): number[] {
  return features.map((feature, index) => {
    if (!known.includes(feature))
      throw new FeatureMismatch(
        `uses the feature ${quote(feature)}, which this version of Reprise does not know`,
      );
    if (features.indexOf(feature) < index)
      throw new FeatureMismatch(`names the feature ${quote(feature)} twice`);
    return known.indexOf(feature);
  });
}

/** `length` numbers: each of `values` at its position, and 0 elsewhere. */
export function placed(values: readonly number[], positions: readonly number[], length: number): number[] {
  const result = Array<number>(length).fill(0);
  positions.forEach((position, index) => (result[position] = values[index]));
  return result;
}
