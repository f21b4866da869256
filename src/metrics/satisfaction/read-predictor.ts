import { readTotals } from "../../engine/read-totals.js";
import { flatten } from "../../stats/trees/forest.js";
import type { Reader } from "../../store/db/reader.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { groupOfColumns } from "./features.js";
import { bytesOfTable } from "./prediction-table.js";
import { Predictor, type PredictorParts } from "./predictor.js";
import { SATISFACTION_MODELS, type SatisfactionModel } from "./satisfaction-model.js";

/** The part of a process's memory that one model's predictions may take. */
const MEMORY_SHARE = 1 / 8;

/** The parts of a model's predictor, with the table of what it has predicted so far. */
export async function predictorParts(
  reader: Reader,
  model: Fitted<SatisfactionModel>,
): Promise<PredictorParts> {
  const { goals, lowest, highest } = model;
  // Idle weeks are predicted too.
  const bytes = bytesOfTable(2 * (await readTotals(reader)).userWeeks, MEMORY_SHARE * reader.memory.bytes);
  return reader.memory.remember(
    JSON.stringify(["predictions", model.surface, model.version, model.fittedAt]),
    bytes,
    () => {
      const forest = flatten(model.forest, groupOfColumns(goals).length);
      return Promise.resolve({ goals, lowest, highest, forest, table: new SharedArrayBuffer(bytes) });
    },
    () => bytes,
  );
}

/** Null if the surface has no model. */
export async function newestPredictor(
  reader: Reader,
  surface: string | null,
): Promise<{ model: Fitted<SatisfactionModel>; predictor: Predictor } | null> {
  const model = await SATISFACTION_MODELS.find(reader, surface);
  return model && { model, predictor: new Predictor(await predictorParts(reader, model)) };
}
