import type { WriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { createKeys } from "./keys.js";

/** A Spotify URI of a track. */
export interface TrackAlias {
  trackId: string;
  alias: string;
}

/**
 * Stores aliases. A track with no audio features then takes those of a track with which it shares one,
 * so that a table of features joins a history whichever is imported first.
 */
export async function addAliases(writer: Writer, rows: readonly TrackAlias[]): Promise<WriteReport> {
  if (rows.length === 0) return { stored: 0, duplicates: 0 };
  await writer.holdOffErasure();
  const aliases = rows.map(({ alias }) => alias);
  const trackIds = rows.map(({ trackId }) => trackId);
  const keys = await createKeys(writer, "tracks", trackIds);
  const stored = await writer.run(
    "insert into track_aliases select * from unnest($1::text[], $2::integer[]) order by 1, 2 on conflict do nothing",
    [aliases, keys],
  );
  const described = await writer.run(
    `update tracks t
     set (acousticness, danceability, energy, valence, genre, release_date, described) =
       (twin.acousticness, twin.danceability, twin.energy, twin.valence,
        coalesce(t.genre, twin.genre), coalesce(t.release_date, twin.release_date), true)
     from (
       select distinct on (mine.track_key) mine.track_key, tracks.*
       from track_aliases theirs
       join tracks on tracks.key = theirs.track_key and num_nonnulls(acousticness, danceability, energy, valence) > 0
       join track_aliases mine on mine.alias = theirs.alias and mine.track_key <> theirs.track_key
       where theirs.alias in (select unnest($1::text[]))
       order by mine.track_key, tracks.id
     ) twin
     where t.key = twin.track_key and num_nonnulls(t.acousticness, t.danceability, t.energy, t.valence) = 0`,
    [aliases],
  );
  writer.changes.catalog ||= described > 0;
  if (stored > 1000) writer.grown.add("track_aliases");
  return { stored, duplicates: rows.length - stored };
}

/** The ids of the tracks that each alias names, counting a track whose own id is the URI or its last part. */
export async function tracksByAlias(
  writer: Writer,
  aliases: readonly string[],
): Promise<Map<string, string[]>> {
  const rows = await writer.rows<{ alias: string; ids: string[] }>(
    `with wanted as (select unnest($1::text[]) collate "C" as alias)
     select alias, array_agg(id) as ids
     from (
       select alias, id from wanted join track_aliases using (alias) join tracks on key = track_key
       union
       select alias, id from wanted, unnest(array[alias, split_part(alias, ':', 3)]) as id join tracks using (id)
     ) named
     group by alias`,
    [aliases],
  );
  return new Map(rows.map(({ alias, ids }) => [alias, ids]));
}
