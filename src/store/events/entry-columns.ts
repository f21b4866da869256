import { CopyRows } from "../db/binary/copy-rows.js";
import type { Transaction } from "../db/transaction.js";
import type { Entry } from "./event.js";
import { packProperties, PROPERTY_BYTES } from "./packed-rows.js";

interface Column {
  name: string;
  copy: (rows: CopyRows, entry: Entry) => void;
}

/**
 * The column of `events` for each field of an entry. A new field fails to compile until it is here, in
 * `PackedRows.entry` and in `EventBatch`, which are spelled out for speed.
 */
const COLUMNS = Object.values({
  user: { name: "user_key", copy: (rows, { user }) => rows.integer(user) },
  track: { name: "track_key", copy: (rows, { track }) => rows.integer(track) },
  at: { name: "at", copy: (rows, { at }) => rows.timestamp(at) },
  context: { name: "context_key", copy: (rows, { context }) => rows.integer(context) },
  msPlayed: { name: "ms_played", copy: (rows, { msPlayed }) => rows.integer(msPlayed) },
  name: { name: "name_key", copy: (rows, { name }) => rows.smallint(name) },
  listened: { name: "listened", copy: (rows, { listened }) => rows.smallint(listened) },
  source: { name: "source", copy: (rows, { source }) => rows.integer(source) },
  value: { name: "value", copy: (rows, { value }) => rows.double(value) },
  revision: { name: "revision", copy: (rows, { revision }) => rows.integer(revision) },
  id: { name: "id", copy: (rows, { id }) => rows.text(id) },
  properties: {
    name: "properties",
    copy: (rows, { properties }) =>
      rows.packed(PROPERTY_BYTES * properties.length, (view, at) => packProperties(view, at, properties)),
  },
} satisfies Record<keyof Entry, Column>);

const COLUMN_NAMES = COLUMNS.map(({ name }) => name);

/** Entries on their way into `events`. */
export class NewEntries extends CopyRows {
  constructor() {
    super("events", COLUMN_NAMES);
  }

  add(entry: Entry): void {
    this.row();
    for (const { copy } of COLUMNS) copy(this, entry);
  }
}

/** `entries` are in order of user. */
export async function deleteEntries(writer: Transaction, entries: readonly Entry[]): Promise<void> {
  if (entries.length === 0) return;
  await writer.run(
    `delete from events e
     using unnest($1::integer[], $2::integer[], $3::integer[], $4::timestamptz[]) as gone (user_key, source, revision, at)
     where (e.user_key, e.at, e.source, e.revision) = (gone.user_key, gone.at, gone.source, gone.revision)
       and e.user_key between $5 and $6`,
    [
      ...(["user", "source", "revision"] as const).map((field) => entries.map((entry) => entry[field])),
      entries.map(({ at }) => new Date(at).toISOString()),
      entries[0].user,
      entries[entries.length - 1].user,
    ],
  );
}
