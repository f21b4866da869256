import type { WriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { AUDIO_FEATURES, type TrackRow, type TrackSource } from "./rows.js";
import { addAliases } from "./track-aliases.js";
import { upsertTracks } from "./upsert-catalog.js";

const DESCRIPTIONS = ["title", "artist", "album", "genre", "releaseDate"] as const;

export interface DescribedTrack extends TrackRow {
  aliases: string[];
}

/**
 * Stores what a service's file says of tracks. Its audio features replace the stored ones, but its texts
 * only fill gaps, so that they never undo the user's own tracks table. Nothing is cleared.
 */
export async function describeTracks(
  writer: Writer,
  rows: readonly DescribedTrack[],
  source: TrackSource,
): Promise<WriteReport> {
  await writer.holdOffErasure();
  const stored = await writer.rows<TrackRow>(
    `select id, title, artist, album, genre, release_date::text as "releaseDate"
     from tracks where id in (select unnest($1::text[]))`,
    [rows.map(({ id }) => id)],
  );
  const known = new Map(stored.map((track) => [track.id, track]));
  const updates = rows.map((row) => {
    const update: TrackRow = { id: row.id };
    const before = known.get(row.id);
    for (const field of DESCRIPTIONS) update[field] = before?.[field] ?? row[field] ?? undefined;
    for (const feature of AUDIO_FEATURES) update[feature] = row[feature] ?? undefined;
    known.set(row.id, update);
    return update;
  });
  const report = await upsertTracks(writer, updates, source);
  await addAliases(
    writer,
    rows.flatMap(({ id, aliases }) => aliases.map((alias) => ({ trackId: id, alias }))),
  );
  return report;
}
