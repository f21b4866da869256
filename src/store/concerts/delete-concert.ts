import type { Writer } from "../db/writer.js";
import { findConcert, StoredConcert } from "./concert.js";

/** Removes a concert with its predictions and answers. Returns whether it existed. */
export async function deleteConcert(writer: Writer, name: string): Promise<boolean> {
  await writer.lockUsers("everyone");
  const concert = await findConcert(writer, name);
  if (!concert) return false;
  await writer.entities((manager) => manager.delete(StoredConcert, { key: concert.key }));
  await writer.run("delete from concert_visitors where concert_key = $1", [concert.key]);
  return true;
}
