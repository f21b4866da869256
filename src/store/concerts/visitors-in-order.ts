import type { Reader } from "../db/reader.js";
import { readVisitors, type Visitor } from "./visitors.js";

/** A concert's visitors by id, so that sums over them round alike whatever order the users arrived in. */
export async function visitorsInOrder(
  reader: Reader,
  concertKey: number,
): Promise<(Visitor & { id: string })[]> {
  const visitors = await readVisitors(reader, concertKey);
  const byKey = new Map(visitors.map((visitor) => [visitor.userKey, visitor]));
  const users = await reader.rows<{ key: number; id: string }>(
    "select key, id from users where key = any($1) order by id",
    [[...byKey.keys()]],
  );
  return users.flatMap(({ key, id }) => {
    const visitor = byKey.get(key);
    return visitor ? { ...visitor, id } : [];
  });
}
