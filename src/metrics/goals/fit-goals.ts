import { reduce } from "../../engine/reduce.js";
import { WordList } from "../../runtime/collections/word-list.js";
import { inWorker } from "../../runtime/in-worker.js";
import { quote, RepriseError, within } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Store } from "../../store/db/store.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { findSurface } from "../weeks/surface.js";
import { CLUSTER_WEEKS } from "./cluster-weeks.js";
import { GOAL_MODELS, type GoalModel } from "./goal-model.js";
import { LIST_GOAL_WEEKS } from "./goal-weeks.js";

export const DEFAULT_CLUSTERS = 4;
export const MOST_CLUSTERS = 20;

export type OnStep = (done: number, steps: number) => void;

export interface GoalOptions {
  surface?: Maybe<string>;
  k: number;
  seed: number;
}

/** Fits the goal clusters on every user-week of a surface, and stores them as the next version. */
export async function fitGoals(
  store: Store,
  options: GoalOptions,
  onProgress?: OnStep,
): Promise<Fitted<GoalModel>> {
  const model = await findGoals(store, options, onProgress);
  return store.write((writer) => GOAL_MODELS.save(writer, model.surface, model));
}

/** As `fitGoals`, but stores nothing. */
export async function findGoals(
  store: Store,
  { surface, k, seed }: GoalOptions,
  onProgress?: OnStep,
): Promise<GoalModel> {
  within("k", k, 1, MOST_CLUSTERS);
  const weeks = new WordList();
  await store.read(async (reader) => {
    const { key } = await findSurface(reader, surface);
    for (const some of await reduce(reader, LIST_GOAL_WEEKS, key)) weeks.append(some);
  });
  onProgress?.(1, 2);
  const result = await inWorker(CLUSTER_WEEKS, { weeks: weeks.view(), k, seed });
  if (typeof result !== "number") return { ...result, surface: surface || null };
  const where = surface ? `the surface ${quote(surface)}` : "the log";
  throw new RepriseError(
    "NOT_ENOUGH_DATA",
    result === 0
      ? `Goals cannot be fitted: ${where} has no user-weeks.`
      : `k is ${k}, but the weeks of ${where} have only ${result} different mixes of signals.`,
  );
}
