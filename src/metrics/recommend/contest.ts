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

/** One weighting on one split: it learns from the training part, and is scored on the tuning and the test parts. */
export class Contest {
  private readonly columnOf: Map<number, number>;

  private constructor(
    private readonly split: TimeSplit,
    private readonly set: TrainingSet,
  ) {
    this.columnOf = new Map(set.tracks.map((track, column) => [track, column]));
  }

  static async of(split: TimeSplit, weighting: Weighting): Promise<Contest> {
    return new Contest(split, await inWorker(TRAINING_SET, { log: split.training, weighting }));
  }

  /** Fits with each of the settings, and tests only the fit with the best NDCG at 10 on the tuning part. */
  async enter(settingsToTry: AlsSettings[], onSweep: () => void): Promise<WeightingOutcome> {
    const runs: TuningRun[] = [];
    let best: { run: TuningRun; fit: Factorisation } | undefined;
    for (const settings of settingsToTry) {
      const fit = await alternate(this.set, settings, onSweep);
      const { ndcgAt10 } = await this.scoreFit(fit, this.split.tuning);
      const run = {
        strength: settings.strength,
        regularization: settings.regularization,
        trainingLoss: fit.losses[fit.losses.length - 1],
        tuningNdcg: ndcgAt10.reduce((sum, score) => sum + score, 0) / ndcgAt10.length,
      };
      runs.push(run);
      if (!best || run.tuningNdcg > best.run.tuningNdcg) best = { run, fit };
    }
    if (!best) throw new Error("There are no settings to try.");
    const scores = await this.scoreFit(best.fit, this.split.test);
    return { weighting: this.set.scale.weighting, trials: runs, chosen: best.run, scores };
  }

  /** The test scores of ranking by listeners in the training part, which no weighting changes. */
  popularity(): UserScores {
    const popular = byPopularity(this.set.listeners);
    const { test } = this.split;
    const rankings = test.map((one) => popularFor(this.listensOf(one), popular, DEEPEST_RANK));
    return this.score(rankings, test);
  }

  private async scoreFit({ tracks }: Factorisation, cases: Case[]): Promise<UserScores> {
    const users = cases.map((one) => this.listensOf(one));
    const ranked = await rankInWorkers(tracks, users, DEEPEST_RANK);
    const rankings = ranked.map((top) => top.map(({ column }) => column));
    return this.score(rankings, cases);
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

  private listensOf({ user, played }: Case): UserListens {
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
