import { validTime } from "../../runtime/validation.js";
import type { Writer } from "../db/writer.js";

/** Says that the log is whole up to `time`, and not after it. With null, its end is inferred again. */
export async function declareEnd(writer: Writer, time: number | null): Promise<void> {
  await writer.run("update store set declared_end = $1", [time === null ? null : validEnd(time)]);
}

/** As `declareEnd`, but a later end that is already declared stays, so that files can come in any order. Returns whether it moved. */
export async function advanceEnd(writer: Writer, time: number): Promise<boolean> {
  const sql = "update store set declared_end = $1 where declared_end is null or declared_end < $1";
  return (await writer.run(sql, [validEnd(time)])) > 0;
}

function validEnd(time: number): string {
  return new Date(validTime("at", time)).toISOString();
}
