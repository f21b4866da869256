import type { Reader } from "../store/db/reader.js";
import { engineOf } from "./engine.js";
import { combineTotals, COUNT_TOTALS, type LogTotals } from "./log-totals.js";
import { reduce } from "./reduce.js";

/** The totals of the whole log, as the reader sees it. */
export async function readTotals(reader: Reader): Promise<LogTotals> {
  const engine = engineOf(reader.store);
  const { base, difference } = await engine.snapshotOf(reader);
  const known = (): LogTotals | undefined =>
    base.rereads === engine.workshop.rereads ? base.totals : undefined;
  const count = async (): Promise<LogTotals> => {
    base.totals = combineTotals(await reduce(reader, COUNT_TOTALS, undefined), [difference]);
    base.rereads = engine.workshop.rereads;
    return base.totals;
  };
  const totals =
    known() ?? (await reader.unlessCancelled(reader.memory.inTurn("totals", async () => known() ?? count())));
  return combineTotals([totals, difference]);
}
