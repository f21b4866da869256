import { Any, type EntityTarget, type FindOptionsWhere } from "typeorm";
import { RepriseError } from "../../runtime/reprise-error.js";
import type { Track } from "../../store/catalog/track.js";
import type { User } from "../../store/catalog/user.js";
import type { Reader } from "../../store/db/reader.js";

/** The user or track with each id or key, or null. */
export async function findEach<Entity extends User | Track, Field extends "id" | "key">(
  reader: Reader,
  entity: EntityTarget<Entity>,
  field: Field,
  values: readonly Entity[Field][],
): Promise<(Entity | null)[]> {
  if (values.length === 0) return [];
  const where = { [field]: Any([...values]) } as FindOptionsWhere<Entity>;
  const found = await reader.entities((manager) => manager.findBy(entity, where));
  const byValue = new Map(found.map((row) => [row[field], row]));
  return values.map((value) => byValue.get(value) ?? null);
}

/** The users or tracks with these keys, which the reader has seen in the store. */
export async function findByKeys<Entity extends User | Track>(
  reader: Reader,
  entity: EntityTarget<Entity>,
  keys: readonly number[],
): Promise<Entity[]> {
  return (await findEach(reader, entity, "key", keys)).map((row) => {
    // On Citus, a shard can show a write that is newer than the reader's snapshot of the catalog.
    if (!row)
      throw new RepriseError("STORE_UNAVAILABLE", "The store changed during the query. It is safe to retry.");
    return row;
  });
}
