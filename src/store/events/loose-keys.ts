import type { Transaction } from "../db/transaction.js";
import type { Writer } from "../db/writer.js";
import { KNOWN_NAMES } from "./event-name.js";
import { type Entry, NO_CONTEXT } from "./event.js";
import { packedValueAt } from "./packed-rows.js";

/** How many rows are searched first. A common key is found among them, which spares a scan of the whole table. */
const ROWS_TRIED_FIRST = 20_000;

/** The contexts, event names and property values of deleted entries. Each is deleted too if no other entry has it. */
export class LooseKeys {
  private readonly contexts = new Set<number>();
  private readonly names = new Set<number>();
  private readonly values = new Set<number>();

  add({ context, name, properties }: Entry): void {
    if (context !== NO_CONTEXT) this.contexts.add(context);
    if (name >= KNOWN_NAMES.length) this.names.add(name);
    for (const { value } of properties) this.values.add(value);
  }

  /** Deletes those that no entry has. It keeps other writes waiting only if there seem to be any. */
  async deleteUnused(writer: Writer, { isLocked = false } = {}): Promise<void> {
    if (!isLocked) await this.forgetUsed(writer);
    if (this.contexts.size + this.names.size + this.values.size === 0) return;
    await writer.lockEverything();
    await this.forgetUsed(writer);
    await writer.run("delete from contexts where key = any($1)", [[...this.contexts]]);
    await writer.run("delete from event_names where key = any($1)", [[...this.names]]);
    await writer.run("delete from property_values where key = any($1)", [[...this.values]]);
    if (this.values.size > 0)
      await writer.run(
        "delete from property_names where not exists (select from property_values where name_key = property_names.key)",
      );
    writer.changes.catalog = writer.changes.erasure = true;
  }

  private async forgetUsed(transaction: Transaction): Promise<void> {
    await forgetKeysInEvents(transaction, "context_key", this.contexts);
    await forgetKeysInEvents(transaction, "name_key", this.names);
    if (this.values.size > 0) await forgetValuesInEvents(transaction, this.values);
  }
}

/** Takes out of `keys` those that a column of `events` holds. An index for it would slow every write. */
export function forgetKeysInEvents(
  transaction: Transaction,
  column: string,
  keys: Set<number>,
): Promise<void> {
  return forget(keys, (events) =>
    transaction.column(`select ${column} from ${events} where ${column} = any($1) group by 1`, [[...keys]]),
  );
}

async function forgetValuesInEvents(transaction: Transaction, keys: Set<number>): Promise<void> {
  const { count } = await transaction.row<{ count: number }>("select count(*) from property_names");
  const slots = Array.from({ length: count }, (_, position) => packedValueAt(position));
  await forget(keys, async (events) => {
    const found = await transaction.column<Buffer>(
      `select key from ${events}, unnest(array[${slots.join()}]) as key
       where (${slots.map((slot) => `${slot} = any($1)`).join(" or ")}) and key = any($1) group by 1`,
      [[...keys].map((key) => `\\x${key.toString(16).padStart(8, "0")}`)],
    );
    return found.map((key) => key.readInt32BE());
  });
}

async function forget(keys: Set<number>, findIn: (events: string) => Promise<number[]>): Promise<void> {
  for (const events of [`(select * from events limit ${ROWS_TRIED_FIRST}) as events`, "events"])
    if (keys.size > 0) for (const key of await findIn(events)) keys.delete(key);
}
