import { compile } from "../../stats/trees/forest.js";
import type { Memory } from "../../store/memory.js";
import type { Fitted } from "../../store/models.js";
import type { Reader } from "../../store/reader.js";
import { BASELINE_WEEKS, type Timeline } from "../weeks/timeline.js";
import { groupOfColumns, weekFeatures } from "./features.js";
import { Fingerprints } from "./fingerprints.js";
import { PredictionTable } from "./prediction-table.js";
import { SATISFACTION_MODELS, withinSurveyed, type SatisfactionModel } from "./satisfaction-model.js";

/** The part of a process's memory that one model's predictions may take. */
const MEMORY_SHARE = 1 / 8;

/** A model's predictions. They are kept by their inputs, so the trees run only for weeks that are new or changed. */
export class Predictor {
  private readonly runTrees: (features: number[]) => number;
  private readonly table: PredictionTable;
  private readonly fingerprints = new Fingerprints();

  private constructor(
    readonly model: SatisfactionModel,
    private readonly memory: Memory,
    private readonly key: string,
  ) {
    this.runTrees = compile(model.forest, groupOfColumns(model.goals).length);
    this.table = new PredictionTable(memory.bytes * MEMORY_SHARE);
    memory.set(key, this, this.table.bytes);
  }

  static of(memory: Memory, model: Fitted<SatisfactionModel>): Predictor {
    const key = JSON.stringify(["predictions", model.surface, model.version, model.fittedAt]);
    return (memory.get(key) as Predictor | undefined) ?? new Predictor(model, memory, key);
  }

  /** Null if the surface has no model. */
  static async newest(reader: Reader, surface: string | null): Promise<Predictor | null> {
    const model = await SATISFACTION_MODELS.find(reader, surface);
    return model && Predictor.of(reader.memory, model);
  }

  /**
   * NaN for an incomplete week. An experiment freezes the baseline at an earlier week's. An idle week scores no
   * higher than the user's last active one since the baseline began: leaving never makes anyone look happier.
   */
  predict(timeline: Timeline, week: number, baselineWeek = week): number {
    if (!timeline.isComplete(week)) return NaN;
    const own = this.score(timeline, week, baselineWeek);
    if (timeline.find(week) >= 0) return own;
    for (let earlier = week - 1; earlier >= baselineWeek - BASELINE_WEEKS; earlier--) {
      if (timeline.isComplete(earlier) && timeline.find(earlier) >= 0)
        return Math.min(own, this.score(timeline, earlier, Math.min(earlier, baselineWeek)));
    }
    return own;
  }

  /** What the trees make of a complete week. */
  private score(timeline: Timeline, week: number, baselineWeek: number): number {
    const fingerprint = this.fingerprints.of(timeline, week, baselineWeek);
    const kept = this.table.get(fingerprint);
    if (!Number.isNaN(kept)) return kept;

    const prediction = withinSurveyed(
      this.model,
      this.runTrees(weekFeatures(this.model.goals, timeline, week, baselineWeek)),
    );
    const { bytes } = this.table;
    this.table.add(fingerprint, prediction);
    if (this.table.bytes !== bytes) this.memory.set(this.key, this, this.table.bytes);
    return prediction;
  }
}
