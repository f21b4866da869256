import type { Reader } from "../store/reader.js";
import { engineOf } from "./engine.js";
import { combineTotals, COUNT_TOTALS, type LogTotals } from "./log-totals.js";
import { reduce } from "./reduce.js";

/** The totals of the whole log, as the reader sees it. */
export async function readTotals(reader: Reader): Promise<LogTotals> {
  const { base, difference } = await engineOf(reader.store).snapshotOf(reader);
  const count = async (): Promise<LogTotals> =>
    (base.totals ??= combineTotals(await reduce(reader, COUNT_TOTALS, undefined), [difference]));
  const totals = base.totals ?? (await reader.unlessCancelled(reader.memory.inTurn("totals", count)));
  return combineTotals([totals, difference]);
}
