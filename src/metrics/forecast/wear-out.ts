import { KeySet } from "../../store/key-set.js";
import type { Reader } from "../../store/reader.js";
import { HISTORIES, HISTORY, historyStart, nextHistory } from "../../store/rollups/histories.js";
import { inSlices } from "../../store/in-slices.js";
import { scan } from "../../store/rollups/scan.js";
import { readCoverage } from "../coverage/coverage.js";
import { readTrackIds } from "../play-log/read-track-ids.js";
import { FORECASTS } from "./model.js";
import { ACTIVE_SPAN, paceOf, TrackInterest } from "./track-interest.js";

export interface WearOut {
  activeListeners: number;
  pastPeak: number;
  share: number | null;
}

interface Listened {
  user: number;
  track: number;
  plays: number;
  firstAt: number;
}

const PAIRS_A_READ = 10_000;

/** How many of each track's active listeners are past their peak. */
export async function wearOut(reader: Reader, tracks: readonly number[]): Promise<WearOut[]> {
  const model = await FORECASTS.require(reader, null);
  const since = Math.max((await readCoverage(reader)).end - ACTIVE_SPAN, 0);
  const ids = await readTrackIds(
    reader,
    tracks.map((track) => ({ track })),
  );
  const tallies = tracks.map((track) => ({
    interest: new TrackInterest(model, ids.get(track) ?? ""),
    activeListeners: 0,
    pastPeak: 0,
  }));
  const places = new Map(tracks.map((track, place) => [track, place]));
  for (const some of inSlices(await listenedHistories(reader, new KeySet(tracks)), PAIRS_A_READ)) {
    for (const [index, lastAt] of await lastPlaysSince(reader, some, since)) {
      const { track, plays, firstAt } = some[index];
      const tally = tallies[places.get(track) ?? -1];
      tally.activeListeners++;
      if (tally.interest.stage(plays, paceOf(plays, firstAt, lastAt)) === "PAST_PEAK") tally.pastPeak++;
    }
  }
  return tallies.map(({ activeListeners, pastPeak }) => ({
    activeListeners,
    pastPeak,
    share: activeListeners > 0 ? pastPeak / activeListeners : null,
  }));
}

async function listenedHistories(reader: Reader, tracks: KeySet): Promise<Listened[]> {
  const found: Listened[] = [];
  await scan(reader, HISTORIES, null, (user, words, start, end) => {
    for (let at = start; at < end; at = nextHistory(words, at)) {
      const track = words[at + HISTORY.track];
      if (tracks.has(track) && words.subarray(at + HISTORY.bits, nextHistory(words, at)).some(Boolean))
        found.push({ user, track, plays: words[at + HISTORY.plays], firstAt: historyStart(words, at) });
    }
  });
  return found;
}

/** The index and the last play's time of each history that has a play at or after `since`. */
async function lastPlaysSince(reader: Reader, pairs: Listened[], since: number): Promise<[number, number][]> {
  const { found } = await reader.row<{ found: [number, number][] }>(
    `select coalesce(json_agg(array[index - 1, extract(epoch from last) * 1000]), '[]') as found
     from (
       select index, max(at) as last
       from unnest($1::integer[], $2::integer[]) with ordinality as pair (user_key, track_key, index)
       join events using (user_key, track_key)
       where kind = 0 and at >= $3 group by index
     ) as latest`,
    [pairs.map(({ user }) => user), pairs.map(({ track }) => track), new Date(since).toISOString()],
  );
  return found;
}
