import { KeySet } from "../runtime/collections/key-set.js";
import type { Reader } from "../store/db/reader.js";
import { COPY_USERS } from "./copy-users.js";
import { engineOf } from "./engine.js";
import { Block } from "./layout/block.js";
import { newCursor, type CursorOf, type Form, type ProjectionOf } from "./projections.js";
import { reduce } from "./reduce.js";

/** A cursor of its own for each of these users who has anything in a projection, by key. */
export async function readEach<Name extends Form>(
  reader: Reader,
  projection: ProjectionOf<Name>,
  users: Iterable<number>,
): Promise<Map<number, CursorOf<Name>>> {
  const cursors = new Map<number, CursorOf<Name>>();
  for (const buffer of await reduce(reader, COPY_USERS, projection, new KeySet(new Set(users)))) {
    engineOf(reader.store).workshop.threads.noteDropped(buffer);
    const block = new Block(buffer);
    block.users.forEach((user, position) => {
      const cursor = newCursor(projection);
      cursor.open(block, position);
      cursors.set(user, cursor);
    });
  }
  return cursors;
}
