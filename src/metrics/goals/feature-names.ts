import { quote } from "../../runtime/reprise-error.js";
import { FeatureMismatch, type Named, placed, positionsOf } from "../../store/models/model-features.js";
import type { GoalCounts } from "./goal-features.js";
import type { GoalCentres } from "./goal-model.js";

/** What each of `goalCounts` is, in order. A feature whose meaning changes needs a new name. */
const FEATURES: NamesOf<GoalCounts> = ["listens", "skips", "saves and playlist adds", "downstream"];

type NamesOf<Tuple> = { [Position in keyof Tuple]: string };

/** The columns of a model that has no names. This list never changes. */
const UNNAMED = ["listens", "skips", "saves and playlist adds", "downstream"];

export function goalFeaturesOf({ features }: Named<object>): string[] {
  return features ?? UNNAMED;
}

export function nameGoalFeatures<Model extends GoalCentres>(model: Model): Named<Model> {
  return { ...model, features: FEATURES };
}

export function alignGoalFeatures<Model extends GoalCentres>(stored: Named<Model>): Model {
  const features = goalFeaturesOf(stored);
  const positions = positionsOf(features, FEATURES);
  // Each feature is a share of the sum of all, so one more changes the others.
  const missing = FEATURES.find((feature) => !features.includes(feature));
  if (missing) throw new FeatureMismatch(`lacks the feature ${quote(missing)}`);
  const align = (point: number[]): number[] => placed(point, positions, FEATURES.length);
  const { means, factors, centres } = stored;
  return {
    ...nameGoalFeatures(stored),
    means: align(means),
    factors: align(factors),
    centres: centres.map(align),
  };
}
