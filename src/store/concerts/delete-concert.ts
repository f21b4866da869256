import type { Writer } from "../db/writer.js";
import { concertName } from "./concert.js";

/** Removes a concert with its predictions and answers. Returns whether it existed. */
export async function deleteConcert(writer: Writer, name: string): Promise<boolean> {
  await writer.lockUsers("everyone");
  const concerts = await writer.rows<{ key: number }>("delete from concerts where name = $1 returning key", [
    concertName("name", name),
  ]);
  if (concerts.length === 0) return false;
  await writer.run("delete from concert_visitors where concert_key = $1", [concerts[0].key]);
  return true;
}
