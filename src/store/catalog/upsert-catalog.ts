import { Any } from "typeorm";
import { inSlices } from "../../runtime/collections/in-slices.js";
import type { UserWriteReport, WriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { admitRows } from "../erasure/erasures.js";
import { newKey } from "./keyed-tables.js";
import { AUDIO_FEATURES, type TrackRow, type TrackSource, type UserRow } from "./rows.js";
import { Track } from "./track.js";
import { saveUsers } from "./users/save-users.js";

const ROWS_AT_ONCE = 20_000;

/** A field of a row, its column and the column's type. */
type Field = [name: string, column: string, type: string];

const TRACK_FIELDS: Field[] = [
  ...["title", "artist", "album", "genre"].map((name): Field => [name, name, "text"]),
  ["releaseDate", "release_date", "date"],
  ...AUDIO_FEATURES.map((name): Field => [name, name, "double precision"]),
];

/** Creates users, or updates the fields that each row has: from its `since`, or for all time. */
export async function upsertUsers(writer: Writer, given: readonly UserRow[]): Promise<UserWriteReport> {
  const { rows, erased } = await admitRows(writer, given, "id", ({ since }) => since ?? null);
  return { ...(await saveUsers(writer, rows)), erased };
}

/** Creates tracks, or updates the fields that each row has. */
export async function upsertTracks(
  writer: Writer,
  rows: readonly TrackRow[],
  source: TrackSource = "catalog",
): Promise<WriteReport> {
  await writer.holdOffErasure();
  if (source === "listening") return saveTracks(writer, rows);
  const report = await saveTracks(writer, rows, "described");
  if (report.duplicates === 0) return report;
  // The tracks that did not change were not written, so they have yet to be marked.
  const ids = rows.map(({ id }) => id);
  await markDescribed(writer, ids);
  return report;
}

/** Keeps these tracks in the store whoever is erased. */
export async function markDescribed(writer: Writer, ids: readonly string[]): Promise<void> {
  for (const some of inSlices(ids, ROWS_AT_ONCE))
    await writer.entities((manager) =>
      manager.update(Track, { id: Any(some), described: false }, { described: true }),
    );
}

/** `flag` is a column to set on the rows that it writes. It does not make a row count as changed. */
async function saveTracks(
  writer: Writer,
  rows: readonly TrackRow[],
  flag?: "described",
): Promise<WriteReport> {
  const columns = [...TRACK_FIELDS.map(([, column]) => column), "attributes"];
  const values = [
    ...TRACK_FIELDS.map(
      ([name, column, type]) =>
        `case when given ? '${name}' then (given ->> '${name}')::${type} else t.${column} end`,
    ),
    "jsonb_strip_nulls(coalesce(t.attributes, '{}') || coalesce(given -> 'attributes', '{}'))",
  ].join(", ");
  const writtenColumns = columns.concat(flag ?? []).join(", ");
  const writtenValues = flag ? `${values}, true` : values;
  const insert = `
    insert into tracks (key, id, ${writtenColumns})
    select ${newKey("tracks", "given ->> 'id'")}, given ->> 'id', ${writtenValues}
    from jsonb_array_elements($1) as given left join tracks t on t.id = given ->> 'id'
    where t.id is null
    on conflict (id) do nothing`;
  const update = `
    update tracks t set (${writtenColumns}) = (${writtenValues})
    from jsonb_array_elements($1) as given
    where t.id = given ->> 'id' and (${columns.map((column) => `t.${column}`).join(", ")}) is distinct from (${values})`;

  await writer.holdOffReservations();
  let stored = 0;
  for (const some of inSlices(oneRowPerId(rows), ROWS_AT_ONCE)) {
    const given = [JSON.stringify(some)];
    const inserted = await writer.run(insert, given);
    stored += inserted + (inserted < some.length ? await writer.run(update, given) : 0);
  }
  writer.changes.catalog ||= stored > 0;
  if (stored >= ROWS_AT_ONCE) writer.grown.add("tracks");
  return { stored, duplicates: rows.length - stored };
}

/** Later rows update earlier ones. In id order, so that writers lock rows in the same order. */
function oneRowPerId(rows: readonly TrackRow[]): TrackRow[] {
  const byId = new Map<string, TrackRow>();
  for (const row of rows) {
    const earlier = byId.get(row.id);
    const fields = earlier ? { ...earlier, ...withoutUndefined(row) } : row;
    byId.set(row.id, { ...fields, attributes: { ...earlier?.attributes, ...row.attributes } });
  }
  return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

function withoutUndefined(row: TrackRow): Partial<TrackRow> {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined));
}
