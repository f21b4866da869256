import type { Forest } from "../../stats/trees/forest.js";
import { ModelKind } from "../../store/models/model-kind.js";
import type { GoalCentres } from "../goals/goal-model.js";
import { SATISFACTION_NAMING } from "./feature-names.js";
import type { FeatureGroup } from "./features.js";

export interface CalibrationBin {
  predicted: number;
  observed: number;
  responses: number;
  users: number;
}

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
    calibration: CalibrationBin[];
  };
  importance: { group: FeatureGroup; gain: number; weight: number }[];
}

export interface SatisfactionModel extends Trained {
  surface: string | null;
  question: string | null;
  responses: number;
  /** Its own copy, so that fitting the goals again does not move its predictions. */
  goals: GoalCentres;
}

export const SATISFACTION_MODELS = new ModelKind<SatisfactionModel>("satisfaction", SATISFACTION_NAMING);

export function withinSurveyed(
  { lowest, highest }: Pick<Trained, "lowest" | "highest">,
  prediction: number,
): number {
  return Math.min(highest, Math.max(lowest, prediction));
}
