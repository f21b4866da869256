import { LOCKS } from "../db/locks.js";
import type { WriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";

export interface SavedModel {
  kind: string;
  /** Empty for the whole log. */
  surface: string;
  version: number;
  fittedAt: number;
  /** JSON. */
  content: string;
}

/** Stores models under the versions that they had. A model never changes, so one whose version is taken is left out. */
export async function restoreModels(
  writer: Writer,
  models: SavedModel[],
): Promise<WriteReport & { leftOut: Record<string, number> }> {
  await writer.lock(LOCKS.models, "alone");
  let stored = 0;
  let same = 0;
  for (const { kind, surface, version, fittedAt, content } of models) {
    const model = [kind, surface, version, content];
    stored += await writer.run(
      "insert into models (kind, surface, version, content, fitted_at) values ($1, $2, $3, $4, $5) on conflict do nothing",
      [...model, new Date(fittedAt).toISOString()],
    );
    same += await writer.run(
      "select from models where (kind, surface, version, content::text) = ($1, $2, $3, $4)",
      model,
    );
  }
  return {
    stored,
    duplicates: same - stored,
    leftOut: { "another model has its version": models.length - same },
  };
}
