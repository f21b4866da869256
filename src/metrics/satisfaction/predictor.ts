import { predictorOf, type FlatForest } from "../../stats/trees/forest.js";
import { BASELINE_WEEKS, type WeeklyRecord } from "../weeks/weekly-record.js";
import { weekFeatures } from "./features.js";
import { Fingerprints } from "./fingerprints.js";
import { PredictionTable } from "./prediction-table.js";
import { withinSurveyed, type SatisfactionModel } from "./satisfaction-model.js";

/** All that a predictor needs, as data that a thread can be sent quickly. */
export interface PredictorParts extends Pick<SatisfactionModel, "goals" | "lowest" | "highest"> {
  forest: FlatForest;
  /** The memory of a `PredictionTable`. */
  table: SharedArrayBuffer;
}

/** A model's predictions. They are kept by their inputs, so the trees run only for weeks that are new or changed. */
export class Predictor {
  private readonly runTrees: (features: number[]) => number;
  private readonly table: PredictionTable;
  private readonly fingerprints = new Fingerprints();

  constructor(private readonly parts: PredictorParts) {
    this.runTrees = predictorOf(parts.forest);
    this.table = new PredictionTable(parts.table);
  }

  /**
   * NaN for an incomplete week. An experiment freezes the baseline at an earlier week's. An idle week scores no
   * higher than the user's last active one since the baseline began: leaving never makes anyone look happier.
   */
  predict(record: WeeklyRecord, week: number, baselineWeek = week): number {
    if (!record.isComplete(week)) return NaN;
    const own = this.score(record, week, baselineWeek);
    if (record.totals.find(week) >= 0) return own;
    for (let earlier = week - 1; earlier >= baselineWeek - BASELINE_WEEKS; earlier--) {
      if (record.isComplete(earlier) && record.totals.find(earlier) >= 0)
        return Math.min(own, this.score(record, earlier, Math.min(earlier, baselineWeek)));
    }
    return own;
  }

  /** What the trees make of a complete week. */
  private score(record: WeeklyRecord, week: number, baselineWeek: number): number {
    const fingerprint = this.fingerprints.of(record, week, baselineWeek);
    const kept = this.table.get(fingerprint);
    if (!Number.isNaN(kept)) return kept;
    const features = weekFeatures(this.parts.goals, record, week, baselineWeek);
    const prediction = withinSurveyed(this.parts, this.runTrees(features));
    this.table.add(fingerprint, prediction);
    return prediction;
  }
}
