import { reduce } from "../../engine/reduce.js";
import { KeySet } from "../../runtime/collections/key-set.js";
import { inTurns } from "../../runtime/in-turns.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage } from "../coverage/coverage.js";
import { readTrackIds } from "../play-log/read-play-log.js";
import { ACTIVE_HISTORIES } from "./active-histories.js";
import { FORECASTS } from "./model.js";
import { ACTIVE_SPAN, paceOf, TrackInterest } from "./track-interest.js";

export interface WearOut {
  activeListeners: number;
  pastPeak: number;
  share: number | null;
}

/** How many of each track's active listeners are past their peak. */
export async function wearOut(reader: Reader, tracks: readonly number[]): Promise<WearOut[]> {
  const model = await FORECASTS.require(reader, null);
  const since = Math.max((await readCoverage(reader)).end - ACTIVE_SPAN, 0);
  const ids = await readTrackIds(reader, tracks);
  const tallies = tracks.map((track) => ({
    interest: new TrackInterest(model, ids.get(track) ?? ""),
    activeListeners: 0,
    pastPeak: 0,
  }));
  const places = new Map(tracks.map((track, place) => [track, place]));
  const active = await reduce(reader, ACTIVE_HISTORIES, { tracks: new KeySet(tracks).bits, since });
  await inTurns(active.flat(), ({ track, plays, firstAt, lastAt }) => {
    const tally = tallies[places.get(track) ?? -1];
    tally.activeListeners++;
    if (tally.interest.stage(plays, paceOf(plays, firstAt, lastAt)) === "PAST_PEAK") tally.pastPeak++;
  });
  return tallies.map(({ activeListeners, pastPeak }) => ({
    activeListeners,
    pastPeak,
    share: activeListeners > 0 ? pastPeak / activeListeners : null,
  }));
}
