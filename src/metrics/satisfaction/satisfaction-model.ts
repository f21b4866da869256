import { weekOf } from "../../runtime/calendar.js";
import type { Forest } from "../../stats/trees/forest.js";
import { positionsOf, type Named } from "../../store/models/model-features.js";
import { ModelKind, type Fitted } from "../../store/models/model-kind.js";
import type { Calibration } from "../fitting/calibration.js";
import type { GoalCentres } from "../goals/goal-features.js";
import { alignGoalFeatures, nameGoalFeatures } from "../goals/goal-model.js";
import { weekFeatureNames, type FeatureGroup } from "./features.js";

/** The part of a model that is learnt from the examples. */
export interface Trained {
  forest: Forest;
  /** The surveyed range, which predictions stay within. */
  lowest: number;
  highest: number;
  holdout: {
    responses: number;
    users: number;
    rmse: number;
    baselineRmse: number;
    calibration: Calibration<"responses">;
  };
  importance: { group: FeatureGroup; gain: number; weight: number }[];
}

export interface SatisfactionModel extends Trained {
  surface: string | null;
  question: string | null;
  responses: number;
  /** The number of the latest week that any of them is about. Models of earlier releases lack it: see `lastFittedWeek`. */
  lastWeek?: number;
  /** Its own copy, so that fitting the goals again does not move its predictions. */
  goals: GoalCentres;
}

/**
 * A model keeps no user's id, so it is taken to have learnt every response about this week or an earlier one. Only
 * weeks that are over are fitted on, which gives a bound for a model that does not name the week.
 */
export function lastFittedWeek({ lastWeek, fittedAt }: Fitted<SatisfactionModel>): number {
  return lastWeek ?? weekOf(fittedAt.getTime()) - 1;
}

/** The columns that follow the distances in a model that was stored without names. This list never changes. */
const UNNAMED = `
  zScore LISTENS, zScore SKIPS, zScore SAVES, zScore PLAYLIST_ADDS, zScore ARTIST_VIEWS, zScore ALBUM_VIEWS,
  zScore DOWNSTREAM,
  max LISTENS, max SKIPS, max SAVES, max PLAYLIST_ADDS, max ARTIST_VIEWS, max ALBUM_VIEWS, max DOWNSTREAM, max LOVE,
  sum LISTENS, sum SKIPS, sum SAVES, sum PLAYLIST_ADDS, sum ARTIST_VIEWS, sum ALBUM_VIEWS, sum DOWNSTREAM, sum LOVE`
  .split(",")
  .map((name) => name.trim());

export function satisfactionFeaturesOf({ features, goals }: Named<SatisfactionModel>): string[] {
  return features ?? [...goals.centres.map((_, cluster) => `distance ${cluster}`), ...UNNAMED];
}

/** The trees are pointed at wherever this code now has the features that they were grown on. */
export function alignSatisfactionFeatures(stored: Named<SatisfactionModel>): Named<SatisfactionModel> {
  const features = weekFeatureNames(stored.goals);
  const positions = positionsOf(satisfactionFeaturesOf(stored), features);
  const trees = stored.forest.trees.map((tree) => ({
    ...tree,
    branches: tree.branches.map((branch) => ({ ...branch, column: positions[branch.column] })),
  }));
  return { ...stored, features, goals: alignGoalFeatures(stored.goals), forest: { ...stored.forest, trees } };
}

export const SATISFACTION_MODELS = new ModelKind<SatisfactionModel>("satisfaction", {
  name: (model) => ({
    ...model,
    features: weekFeatureNames(model.goals),
    goals: nameGoalFeatures(model.goals),
  }),
  align: alignSatisfactionFeatures,
});
