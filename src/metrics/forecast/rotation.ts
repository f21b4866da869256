import { Timeline } from "../../engine/layout/timeline.js";
import { TIMELINES } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import { mapInTurns } from "../../runtime/in-turns.js";
import { within } from "../../runtime/reprise-error.js";
import type { Reader } from "../../store/db/reader.js";
import { compareText } from "../catalog/compare-text.js";
import { readCoverage } from "../coverage/coverage.js";
import { readTrackIds } from "../play-log/read-play-log.js";
import { playsByTrack, type TimedPlay } from "../play-log/timed-plays.js";
import { Forecast, type Outlook } from "./forecast.js";
import { FORECASTS } from "./model.js";
import { Receptiveness, packPlay } from "./receptiveness.js";
import { ACTIVE_SPAN } from "./track-interest.js";

export const SPACING_HOURS = { least: 0.05, most: 8760 };
export const LONGEST_LIST = 100;

/** A track is listed only if the user has listened to it this often, and is more likely to listen than to skip. */
export const FEWEST_LISTENS = 5;

/** All that one user has played, and the forecasts that follow from it. */
class Rotation {
  constructor(
    private readonly outlook: Outlook,
    /** By track id. */
    private readonly histories: Map<string, TimedPlay[]>,
  ) {}

  /** Null for a track that the user has never played. */
  forecast(trackId: string, spacingHours?: number | null): Forecast | null {
    if (typeof spacingHours === "number")
      within("spacingHours", spacingHours, SPACING_HOURS.least, SPACING_HOURS.most);
    const plays = this.histories.get(trackId);
    return plays ? new Forecast(this.outlook, trackId, plays, spacingHours) : null;
  }

  wearingOut(first: number): Forecast[] {
    return this.list("active", first, ({ wear }) => wear);
  }

  readyToReturn(first: number): Forecast[] {
    return this.list("resting", first, ({ chance }) => chance);
  }

  /** The active or the resting tracks whose `measure` is above 0, highest first. */
  private list(
    which: "active" | "resting",
    first: number,
    measure: (forecast: Forecast) => number,
  ): Forecast[] {
    within("first", first, 1, LONGEST_LIST);
    const isActive = (plays: TimedPlay[]): boolean =>
      plays[plays.length - 1].at >= this.outlook.logEnd - ACTIVE_SPAN;
    return [...this.histories]
      .filter(([, plays]) => plays.length >= FEWEST_LISTENS && isActive(plays) === (which === "active"))
      .map(([trackId, plays]) => new Forecast(this.outlook, trackId, plays))
      .filter(({ listens, chance }) => listens >= FEWEST_LISTENS && chance > 0.5)
      .map((forecast) => ({ forecast, value: measure(forecast) }))
      .filter(({ value }) => value > 0)
      .sort((a, b) => b.value - a.value || compareText(a.forecast.trackId, b.forecast.trackId))
      .slice(0, first)
      .map(({ forecast }) => forecast);
  }
}

export async function readRotations(reader: Reader, users: readonly number[]): Promise<Rotation[]> {
  const model = await FORECASTS.require(reader, null);
  const logEnd = (await readCoverage(reader)).end;
  const timelines = await readEach(reader, TIMELINES, users);
  const played = await mapInTurns(users, (user) => [...playsByTrack(timelines.get(user) ?? new Timeline())]);
  const tracks = played.flat().map(([track]) => track);
  const ids = await readTrackIds(reader, tracks);
  return mapInTurns(played, (own) => {
    const packed = own.flatMap(([, plays]) =>
      plays.map(({ at, listened }) => packPlay(at, Number(listened))),
    );
    const byId = new Map(own.map(([track, plays]) => [ids.get(track) ?? "", plays]));
    return new Rotation(
      { model, logEnd, receptiveness: new Receptiveness(packed, model.listenRate).on() },
      byId,
    );
  });
}
