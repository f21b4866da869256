import { CopyRows } from "../copy-rows.js";
import type { Transaction } from "../transaction.js";
import type { Entry } from "./event.js";
import { ENTRY_TABLES, type EntryTable } from "./read-events.js";

const tableOf = ({ isSetAside }: Entry): EntryTable => (isSetAside ? "set_aside_events" : "events");

/** The rows of `events` and `set_aside_events` that one chunk of a write inserts and deletes. */
export class EntryUpdate {
  private readonly inserted = {
    events: new CopyRows("events", 8),
    set_aside_events: new CopyRows("set_aside_events", 8),
  };
  private readonly deleted: Record<EntryTable, Entry[]> = { events: [], set_aside_events: [] };

  insert(entry: Entry): void {
    const row = this.inserted[tableOf(entry)].row();
    row.integer(entry.user).integer(entry.track).timestamp(entry.at).integer(entry.context);
    row.integer(entry.msPlayed).smallint(entry.kind).smallint(entry.listened).integer(entry.source);
  }

  delete(entry: Entry): void {
    this.deleted[tableOf(entry)].push(entry);
  }

  /** Moves each of the stored entries that is in the wrong table, and changes its flag to match. */
  place(stored: readonly Entry[], setAside: ReadonlySet<Entry>): void {
    for (const entry of stored) {
      if (entry.isSetAside === setAside.has(entry)) continue;
      this.delete(entry);
      entry.isSetAside = !entry.isSetAside;
      this.insert(entry);
    }
  }

  /** Queues its statements at once, in order. */
  async save(writer: Transaction): Promise<void> {
    await Promise.all(
      ENTRY_TABLES.flatMap((table) => [
        deleteEntries(writer, table, this.deleted[table]),
        this.inserted[table].save(writer),
      ]),
    );
  }
}

async function deleteEntries(writer: Transaction, table: EntryTable, entries: Entry[]): Promise<void> {
  if (entries.length === 0) return;
  await writer.run(
    `delete from ${table} e
     using unnest($1::int[], $2::int[], $3::int[], $4::int[], $5::smallint[], $6::smallint[], $7::int[], $8::timestamptz[])
       as gone (user_key, track_key, context_key, ms_played, kind, listened, source, at)
     where (e.user_key, e.track_key, e.at, e.context_key, e.ms_played, e.kind, e.listened, e.source) =
       (gone.user_key, gone.track_key, gone.at, gone.context_key, gone.ms_played, gone.kind, gone.listened, gone.source)`,
    [
      ...(["user", "track", "context", "msPlayed", "kind", "listened", "source"] as const).map((field) =>
        entries.map((entry) => entry[field]),
      ),
      entries.map(({ at }) => new Date(at).toISOString()),
    ],
  );
}
