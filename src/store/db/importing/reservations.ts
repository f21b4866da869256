import pg from "pg";
import { groupBy } from "../../../runtime/collections/group-by.js";
import { inSlices } from "../../../runtime/collections/in-slices.js";
import { freeKey, idOf, insertIds, type KeyedTable, requireRoom } from "../../catalog/keyed-tables.js";
import { findKeys, missingIds, UNKNOWN } from "../../catalog/keys.js";
import { LOCKS } from "../locks.js";
import { type ImportWriter, Overtaken } from "./import-writer.js";

/** How many ids one statement reserves. Writes that create ids wait for that statement, so it is kept short. */
const IDS_AT_ONCE = 20_000;

/** SQL for whether no other import is under way. If so, none starts until this transaction ends. */
export const NO_IMPORT = `(select pg_try_advisory_xact_lock(${LOCKS.importing}, 0))`;

/** Forgets what past imports reserved. */
export const CLEAR_RESERVATIONS = `delete from reserved_keys where ${NO_IMPORT}`;

/** The keys that `keysOf` gave for some ids, and the ids for which it had to reserve one. */
type GivenKeys = { table: KeyedTable; ids: readonly string[]; keys: number[]; missing: string[] };

/**
 * The keys that a staging import uses. If it inserted a row for a new id, every other write of that id would wait for
 * the import to end; if it committed the row, readers would see it too early. So it only reserves a key for the id,
 * in `reserved_keys`. Any write that creates the id meanwhile looks there, and takes the same key.
 */
export class Reservations {
  private readonly given: GivenKeys[] = [];

  private constructor(
    private readonly writer: ImportWriter,
    private readonly erasedVersion: number,
  ) {}

  static async begin(writer: ImportWriter): Promise<Reservations> {
    await writer.commitAside("delete from reserved_keys");
    return new Reservations(writer, await erasedVersionOf(writer));
  }

  /** The key of each id: the one in `found`, which must have been looked up after `begin`, or else a reserved one. */
  async keysOf(table: KeyedTable, ids: readonly string[], found: number[]): Promise<number[]> {
    const missing = missingIds(ids, found);
    const reserved = await this.reserve(table, missing);
    const keys = ids.map((id, at) => (found[at] === UNKNOWN ? (reserved.get(id) ?? UNKNOWN) : found[at]));
    if (keys.includes(UNKNOWN)) throw new Overtaken();
    this.given.push({ table, ids, keys, missing });
    return keys;
  }

  /**
   * Ends the staging, and creates the reserved ids that no other write has. If there was an erasure meanwhile, each id
   * must still have its key and `isUnaffected` must hold, or the import starts over.
   */
  async takeUp(isUnaffected: () => Promise<boolean>): Promise<void> {
    const { writer } = this;
    await writer.holdOffErasure();
    const wasErasure = (await erasedVersionOf(writer)) !== this.erasedVersion;
    if (wasErasure && !((await isUnaffected()) && (await this.areIntact()))) throw new Overtaken();
    for (const [table, lists] of groupBy(this.given.splice(0), ({ table }) => table)) {
      const example = lists.find(({ missing }) => missing.length > 0)?.missing[0];
      if (example === undefined) continue;
      const rows = `select key, id from reserved_keys where keyed_table = '${table}' order by id`;
      const created = await writer.run(`${insertIds(table, rows)} on conflict do nothing`);
      await requireRoom(writer, table, 0, example);
      if (created >= IDS_AT_ONCE) writer.grown.add(table);
    }
  }

  private async areIntact(): Promise<boolean> {
    for (const { table, ids, keys } of this.given) {
      const found = await findKeys(this.writer, table, ids);
      const reserved = await this.reserved(table);
      if (ids.some((id, at) => keys[at] !== (found[at] === UNKNOWN ? reserved.get(id) : found[at])))
        return false;
    }
    return true;
  }

  private async reserved(table: KeyedTable): Promise<Map<string, number>> {
    const rows = await this.writer.rows<{ id: string; key: number }>(
      "select id, key from reserved_keys where keyed_table = $1",
      [table],
    );
    return new Map(rows.map(({ id, key }) => [id, key]));
  }

  private async reserve(table: KeyedTable, ids: string[]): Promise<Map<string, number>> {
    if (ids.length === 0) return new Map();
    const { writer } = this;
    await requireRoom(writer, table, ids.length, ids[0]);
    for (const some of inSlices(ids, IDS_AT_ONCE)) {
      // `offset 0` keeps it a lookup by index, as the table may have millions of rows.
      await writer.commitAside(
        `select pg_advisory_xact_lock(${LOCKS.newIds}, 0);
         insert into reserved_keys (keyed_table, id, key)
         select '${table}', wanted, ${freeKey(table, "position")}
         from json_array_elements_text(${pg.escapeLiteral(JSON.stringify(some))}) with ordinality as new (wanted, position)
         where not exists (select from ${table} where ${idOf(table)} = wanted offset 0)
         on conflict do nothing`,
      );
    }
    const keys = await this.reserved(table);
    const createdMeanwhile = ids.filter((id) => !keys.has(id));
    const theirKeys = await findKeys(writer, table, createdMeanwhile);
    createdMeanwhile.forEach((id, at) => keys.set(id, theirKeys[at]));
    return keys;
  }
}

async function erasedVersionOf(writer: ImportWriter): Promise<number> {
  return (await writer.row<{ version: number }>("select erased_version as version from store")).version;
}
