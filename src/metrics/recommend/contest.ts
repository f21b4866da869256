import { inWorker } from "../../runtime/in-worker.js";
import { ndcg, recall } from "../../stats/inference/ranking-scores.js";
import { alternate, type Factorisation } from "./alternate.js";
import { byPopularity, popularFor, rankInWorkers, type UserListens } from "./rank.js";
import type { AlsSettings } from "./settings.js";
import type { Case, TimeSplit } from "./time-split.js";
import { TRAINING_SET, type TrainingSet } from "./training-set.js";
import type { Weighting } from "./weighting.js";

/** For each measure, each test user's score. */
export type UserScores = Record<"recallAt10" | "recallAt20" | "ndcgAt10" | "ndcgAt20", number[]>;

export interface TuningRun {
  strength: number;
  regularization: number;
  trainingLoss: number;
  tuningNdcg: number;
}

/** How one weighting did. */
export interface WeightingOutcome {
  weighting: Weighting;
  trials: TuningRun[];
  chosen: TuningRun;
  scores: UserScores;
}

const DEEPEST_RANK = 20;

/** One weighting on one split: it learns from the training part, and is asked about the other two. */
export class Contest {
  private readonly columnOf: Map<number, number>;

  private constructor(
    private readonly split: TimeSplit,
    private readonly set: TrainingSet,
  ) {
    this.columnOf = new Map(set.tracks.map((track, column) => [track, column]));
  }

  static async of(split: TimeSplit, weighting: Weighting): Promise<Contest> {
    const task = { log: split.training, weighting };
    return new Contest(split, await inWorker(TRAINING_SET, task));
  }

  /** Fits each candidate, and tests only the one with the best NDCG at 10 on the tuning part. */
  async enter(candidates: AlsSettings[], onSweep: () => void): Promise<WeightingOutcome> {
    const trials: TuningRun[] = [];
    let best: { trial: TuningRun; fit: Factorisation } | undefined;
    for (const settings of candidates) {
      const fit = await alternate(this.set, settings, onSweep);
      const { ndcgAt10 } = await this.scoreFit(fit, this.split.tuning);
      const trial = {
        strength: settings.strength,
        regularization: settings.regularization,
        trainingLoss: fit.losses[fit.losses.length - 1],
        tuningNdcg: ndcgAt10.reduce((sum, score) => sum + score, 0) / ndcgAt10.length,
      };
      trials.push(trial);
      if (!best || trial.tuningNdcg > best.trial.tuningNdcg) best = { trial, fit };
    }
    if (!best) throw new Error("There are no settings to try.");
    const scores = await this.scoreFit(best.fit, this.split.test);
    return { weighting: this.set.scale.weighting, trials, chosen: best.trial, scores };
  }

  /** The test scores of ranking by listeners in the training part, which no weighting changes. */
  popularity(): UserScores {
    const popular = byPopularity(this.set.listeners);
    const { test } = this.split;
    return this.score(
      test.map((one) => popularFor(this.tasteOf(one), popular, DEEPEST_RANK)),
      test,
    );
  }

  private async scoreFit({ tracks }: Factorisation, cases: Case[]): Promise<UserScores> {
    const tastes = cases.map((one) => this.tasteOf(one));
    const ranked = await rankInWorkers(tracks, tastes, DEEPEST_RANK);
    return this.score(
      ranked.map((top) => top.map(({ column }) => column)),
      cases,
    );
  }

  private score(rankings: number[][], cases: Case[]): UserScores {
    const wanted = cases.map((one) => new Set(this.columns(one.wanted)));
    const each = (measure: typeof recall, k: number): number[] =>
      rankings.map((ranking, index) => measure(ranking, wanted[index], k));
    return {
      recallAt10: each(recall, 10),
      recallAt20: each(recall, 20),
      ndcgAt10: each(ndcg, 10),
      ndcgAt20: each(ndcg, 20),
    };
  }

  private tasteOf({ user, played }: Case): UserListens {
    const { starts, columns, values } = this.set.byUser;
    return {
      liked: [...columns.subarray(starts[user], starts[user + 1])],
      weights: [...values.subarray(starts[user], starts[user + 1])],
      played: this.columns(played),
    };
  }

  private columns(tracks: number[]): number[] {
    return tracks.map((track) => this.columnOf.get(track) ?? -1);
  }
}
