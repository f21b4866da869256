import { readTotals } from "../../engine/read-totals.js";
import { flatten } from "../../stats/trees/forest.js";
import type { Reader } from "../../store/db/reader.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { groupOfColumns } from "./features.js";
import { newTable, PredictionTable } from "./prediction-table.js";
import { Predictor, type PredictorParts } from "./predictor.js";
import { SATISFACTION_MODELS, type SatisfactionModel } from "./satisfaction-model.js";

/** A table starts with this much for each of the log's user-weeks, and never takes over a share of the memory. */
const BYTES_A_WEEK = 160;
const MEMORY_SHARE = 1 / 8;

/**
 * A table that is full before this age was too small, as where most users left long ago, and the next is twice as large.
 * One that cannot grow is kept until this age, or a log that does not fit would fill a new one on every request.
 */
const LEAST_AGE_MS = 60_000;

/** The parts of a model's predictor, with the table of what it has predicted so far. */
export async function predictorParts(
  reader: Reader,
  model: Fitted<SatisfactionModel>,
): Promise<PredictorParts> {
  const key = JSON.stringify(["predictions", model.surface, model.version, model.fittedAt]);
  const { userWeeks } = await readTotals(reader);
  const kept = reader.memory.get(key) as (PredictorParts & { madeAt: number }) | undefined;
  if (kept && !new PredictionTable(kept.table).isFull) return kept;
  const mostBytes = MEMORY_SHARE * reader.memory.bytes;
  const size = kept?.table.byteLength ?? BYTES_A_WEEK * userWeeks;
  const wasTooSmall = kept && performance.now() - kept.madeAt < LEAST_AGE_MS;
  if (wasTooSmall && 2 * size > mostBytes) return kept;

  const table = newTable(Math.min(wasTooSmall ? 2 * size : size, mostBytes));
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
