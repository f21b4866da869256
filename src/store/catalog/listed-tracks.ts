import type { UserWriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { admitRows } from "../erasure/erasures.js";
import type { Entry } from "../events/event.js";
import { createKeys } from "./keys.js";

// Erasure finds a user's tracks by their events. The table `listed_tracks` holds those that it would miss that way.

export interface ListedTrack {
  userId: string;
  trackId: string;
}

/** Creates the tracks of users' libraries, and notes whose they are. Also returns the rows that were not left out. */
export async function addListedTracks<Row extends ListedTrack>(
  writer: Writer,
  given: readonly Row[],
): Promise<UserWriteReport & { rows: readonly Row[] }> {
  const { rows, erased } = await admitRows(writer, given, "userId");
  const trackIds = rows.map(({ trackId }) => trackId);
  const tracks = await createKeys(writer, "tracks", trackIds);
  const stored = await writer.run(
    "insert into listed_tracks select * from unnest($1::text[], $2::integer[]) on conflict do nothing",
    [rows.map(({ userId }) => userId), tracks],
  );
  return { stored, duplicates: rows.length - stored, erased, rows };
}

/** Notes which user each removed entry's track came from. The track stays, and erasing that user must still find it. */
export async function listRemovedTracks(writer: Writer, entries: readonly Entry[]): Promise<void> {
  if (entries.length === 0) return;
  await writer.run(
    `insert into listed_tracks
     select distinct u.id, t.key from unnest($1::integer[], $2::integer[]) as pair (user_key, track_key)
     join users u on u.key = user_key join tracks t on t.key = track_key and not described
     on conflict do nothing`,
    [entries.map(({ user }) => user), entries.map(({ track }) => track)],
  );
}
