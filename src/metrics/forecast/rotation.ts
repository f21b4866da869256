import { setImmediate as breathe } from "node:timers/promises";
import { isListen, PLAY, type StoredEvent } from "../../store/events/event.js";
import { readUserEvents } from "../../store/events/read-events.js";
import type { Reader } from "../../store/reader.js";
import { within } from "../../store/reprise-error.js";
import { compareText } from "../catalog/compare-text.js";
import { readCoverage } from "../coverage/coverage.js";
import { readTrackIds } from "../play-log/read-track-ids.js";
import { Forecast, type Outlook } from "./forecast.js";
import { FORECASTS } from "./model.js";
import { Readiness, stamp } from "./readiness.js";
import { ACTIVE_SPAN } from "./track-interest.js";

export const SPACING_HOURS = { least: 0.05, most: 8760 };
export const LONGEST_LIST = 100;

/** A track is listed only if the user has listened to it this often, and is more likely to listen than to skip. */
export const FEWEST_LISTENS = 5;

/** The events unpacked between two turns of the event loop. */
const EVENTS_A_TURN = 20_000;

/** All that one user has played, and the forecasts that follow from it. */
export class Rotation {
  constructor(
    private readonly outlook: Outlook,
    /** By track id. */
    private readonly histories: Map<string, StoredEvent[]>,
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

  /** By the highest `measure`, where that is above 0. */
  private list(
    which: "active" | "resting",
    first: number,
    measure: (forecast: Forecast) => number,
  ): Forecast[] {
    within("first", first, 1, LONGEST_LIST);
    const isActive = (plays: StoredEvent[]): boolean =>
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
  const pairs = await readUserEvents(reader, users);
  const ids = await readTrackIds(reader, pairs);
  const played = users.map(() => ({ histories: new Map<string, StoredEvent[]>(), stamps: Array<number>() }));
  const byUser = new Map(users.map((user, index) => [user, played[index]]));
  let sinceTurn = 0;
  for (const pair of pairs) {
    const plays = pair.events().filter(({ kind }) => kind === PLAY);
    const [own, trackId] = [byUser.get(pair.user), ids.get(pair.track)];
    if (plays.length === 0 || !own || trackId === undefined) continue;
    own.histories.set(trackId, plays);
    for (const play of plays) own.stamps.push(stamp(play.at, Number(isListen(play))));
    if ((sinceTurn += plays.length) > EVENTS_A_TURN) sinceTurn = await breathe(0);
  }
  return played.map(
    ({ histories, stamps }) =>
      new Rotation({ model, logEnd, readiness: new Readiness(stamps, model.listenRate).on() }, histories),
  );
}
