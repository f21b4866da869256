import { readTotals } from "../../engine/read-totals.js";
import { flatten } from "../../stats/trees/forest.js";
import type { Reader } from "../../store/db/reader.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { groupOfColumns } from "./features.js";
import { newTable, PredictionTable } from "./prediction-table.js";
import { Predictor, type PredictorParts } from "./predictor.js";
import { SATISFACTION_MODELS, type SatisfactionModel } from "./satisfaction-model.js";

/** A table takes this much for each of the log's user-weeks, but no more than a share of the process's memory. */
const BYTES_A_WEEK = 160;
const MEMORY_SHARE = 1 / 8;

/** A full table is replaced only at this age, because a log that does not fit would fill one on every request. */
const LEAST_AGE_MS = 60_000;

/** The parts of a model's predictor, with the table of what it has predicted so far. */
export async function predictorParts(
  reader: Reader,
  model: Fitted<SatisfactionModel>,
): Promise<PredictorParts> {
  const key = JSON.stringify(["predictions", model.surface, model.version, model.fittedAt]);
  const { userWeeks } = await readTotals(reader);
  const kept = reader.memory.get(key) as (PredictorParts & { madeAt: number }) | undefined;
  if (kept && (!new PredictionTable(kept.table).isFull || performance.now() - kept.madeAt < LEAST_AGE_MS))
    return kept;

  const table = newTable(Math.min(BYTES_A_WEEK * userWeeks, MEMORY_SHARE * reader.memory.bytes));
  const { goals, lowest, highest } = model;
  const forest = flatten(model.forest, groupOfColumns(goals).length);
  const parts = { goals, lowest, highest, forest, table, madeAt: performance.now() };
  reader.memory.set(key, parts, table.byteLength);
  return parts;
}

/** Null if the surface has no model. */
export async function newestPredictor(
  reader: Reader,
  surface: string | null,
): Promise<{ model: Fitted<SatisfactionModel>; predictor: Predictor } | null> {
  const model = await SATISFACTION_MODELS.find(reader, surface);
  return model && { model, predictor: new Predictor(await predictorParts(reader, model)) };
}
