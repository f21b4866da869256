import { SIGNALS } from "../../store/events/signals.js";
import { positionsOf, type FeatureNaming, type Named } from "../../store/models/model-features.js";
import { alignGoalFeatures, nameGoalFeatures } from "../goals/feature-names.js";
import type { GoalCentres } from "../goals/goal-model.js";
import type { SatisfactionModel } from "./satisfaction-model.js";

/** The name of each column of `weekFeatures`, in order. A feature whose meaning changes needs a new name. */
function weekFeatureNames({ centres }: GoalCentres): string[] {
  const measures = [...SIGNALS, "LOVE"];
  return [
    ...centres.map((_, cluster) => `distance ${cluster}`),
    ...SIGNALS.map((signal) => `zScore ${signal}`),
    ...measures.map((measure) => `max ${measure}`),
    ...measures.map((measure) => `sum ${measure}`),
  ];
}

/** The columns that follow the distances in a model that has no names. This list never changes. */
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

function name(model: SatisfactionModel): Named<SatisfactionModel> {
  return { ...model, features: weekFeatureNames(model.goals), goals: nameGoalFeatures(model.goals) };
}

/** Trees need only the features that they were grown on, wherever those now are. */
function align(stored: Named<SatisfactionModel>): SatisfactionModel {
  const positions = positionsOf(satisfactionFeaturesOf(stored), weekFeatureNames(stored.goals));
  const trees = stored.forest.trees.map((tree) => ({
    ...tree,
    branches: tree.branches.map((branch) => ({ ...branch, column: positions[branch.column] })),
  }));
  return name({ ...stored, goals: alignGoalFeatures(stored.goals), forest: { ...stored.forest, trees } });
}

export const SATISFACTION_NAMING: FeatureNaming<SatisfactionModel> = { name, align };
