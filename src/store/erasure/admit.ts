import type { EventBatch, EventSelection } from "../events/event-batch.js";
import type { Writer } from "../writer.js";
import { Erasures } from "./erasures.js";

// Every write of users' rows begins here, before it creates any key. Both functions lock the users.

/** The rows that no erasure leaves out, and how many one does. `timeOf` gives null for an undated row. */
export async function admitRows<Row>(
  writer: Writer,
  given: readonly Row[],
  userOf: (row: Row) => string,
  timeOf: (row: Row) => number | null = () => null,
): Promise<{ rows: readonly Row[]; erased: number }> {
  const ids = given.map(userOf);
  await writer.lockUsers(ids);
  const erasures = await Erasures.of(writer, ids);
  const rows = erasures.isEmpty
    ? given
    : given.filter((row) => !erasures.leavesOut(userOf(row), timeOf(row)));
  return { rows, erased: given.length - rows.length };
}

/** The events that no erasure leaves out. An erased id that has one among them is a new user from here on. */
export async function admitEvents(
  writer: Writer,
  batch: EventBatch,
): Promise<{ admitted: EventSelection; erasures: Erasures }> {
  await writer.lockUsers(batch.users.ids);
  const erasures = await Erasures.of(writer, batch.users.ids);
  if (erasures.isEmpty) return { admitted: batch.all(), erasures };
  const admitted = batch.after(batch.users.ids.map((id) => erasures.until(id)));
  await erasures.noteLaterEvents(writer, admitted.ids.users);
  return { admitted, erasures };
}
