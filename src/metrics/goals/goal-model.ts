import { quote } from "../../runtime/reprise-error.js";
import { FeatureMismatch, type Named, placed, positionsOf } from "../../store/models/model-features.js";
import { ModelKind } from "../../store/models/model-kind.js";
import type { GoalCentres, GoalCounts } from "./goal-features.js";

export type Goal = "BACKGROUND" | "NOW_AND_LATER" | "FIND_FOR_LATER" | "ENGAGE";

export interface Cluster {
  index: number;
  goal: Goal | null;
  userWeeks: number;
  share: number;
  /** Mean counts a week. */
  profile: { listens: number; skips: number; saves: number; downstream: number };
}

export interface GoalModel extends GoalCentres {
  surface: string | null;
  userWeeks: number;
  inertia: number;
  silhouette: number | null;
  /** Largest first. */
  clusters: Cluster[];
  /** The distinct users behind each cluster. */
  users: number[];
}

/** What each of `goalCounts` is, in order. A feature whose meaning changes needs a new name. */
const FEATURES: NamesOf<GoalCounts> = ["listens", "skips", "saves and playlist adds", "downstream"];

type NamesOf<Tuple> = { [Position in keyof Tuple]: string };

/** The columns of a model that was stored without names. This list never changes. */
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
  // Each feature is a share of the sum of all, so a model cannot do without one of them.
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

export const GOAL_MODELS = new ModelKind<GoalModel>("goals", {
  name: nameGoalFeatures,
  align: alignGoalFeatures,
});
