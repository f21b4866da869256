import { DAY, WEEK } from "../../src/runtime/calendar.js";
import type { Random } from "../../src/runtime/random.js";
import type { TrackRow } from "../../src/store/catalog/rows.js";
import type { EventRow } from "../../src/store/events/event-row.js";
import { LOG_START } from "../simulation.js";
import { SURFACE } from "../weekly.js";
import { drawTrack } from "./catalog.js";
import { drawPlatform, playlistQuality, type Member } from "./members.js";

/** The share of runs of plays in each context. The library holds a member's favourites; the rest, any track. */
const CONTEXTS = { library: 0.36, [SURFACE]: 0.2, radio: 0.18, playlist: 0.12, album: 0.08, search: 0.06 };
const MEAN_RUN = 4;

/** The chance that a listen outside the library leads to each of these. */
const REACTIONS: [string, number][] = [
  ["save", 0.09],
  ["playlist_add", 0.04],
  ["artist_view", 0.05],
  ["album_view", 0.03],
];

/** The most favourites that a member has at once. */
const ROTATION = 4;

/** The milliseconds from one play to the next, and the most plays that fit in a day. */
const SLOT = 240_000;
const SLOTS = DAY / SLOT;

const DAYS_A_RELEASE = 21;

/** What the treatment adds to the playlist's quality. */
const TREATMENT_EFFECT = 0.2;

interface Favourite {
  trackId: string;
  plays: number;
  /** The member tires of it after this many plays, whatever became of them. */
  lastPlay: number;
}

/** A track that comes up, and its appeal: the probit of the chance that an average member listens. */
interface Offer {
  trackId: string;
  appeal: number;
}

/** One member's listening, a day at a time. All that it keeps of the past is their favourites. */
export class Listening {
  private favourites: Favourite[] = [];

  constructor(
    private readonly member: Member,
    private readonly tracks: TrackRow[],
    private readonly random: Random,
  ) {}

  /** The events of a day of the log. Days must be asked for in order. */
  on(day: number): EventRow[] {
    const { member, random } = this;
    const plays = this.playsOn(day);
    if (plays === 0) return [];
    const properties = {
      platform: random.chance(0.85) ? member.platform : drawPlatform(random),
      app_version: `8.${Math.max(0, Math.floor((day - member.updateLag) / DAYS_A_RELEASE) + 1)}`,
    };
    // The square root makes evenings busier than mornings.
    const start = LOG_START + day * DAY + Math.floor(Math.sqrt(random.uniform()) * (DAY - plays * SLOT));
    const events: EventRow[] = [];
    let context = "";
    for (let play = 0; play < plays; play++) {
      if (play === 0 || random.chance(1 / MEAN_RUN))
        context = Object.keys(CONTEXTS)[random.weighted(Object.values(CONTEXTS))];
      events.push(...this.play(start + play * SLOT + random.below(5000), context, properties));
    }
    return events;
  }

  private playsOn(day: number): number {
    const { joins, leaves, appetite, attendance, sureDay } = this.member;
    if (day < joins || day >= leaves) return 0;
    if (day !== sureDay && !this.random.chance(attendance)) return 0;
    return Math.min(SLOTS, 1 + Math.round(this.random.exponential(appetite / attendance - 1)));
  }

  /** A play, and the events that it leads to while the track is on. */
  private play(time: number, context: string, properties: Record<string, string>): EventRow[] {
    const { member, random } = this;
    const { trackId, appeal } =
      context === "library" ? this.nextFavourite() : this.nextStranger(time, context);
    const event = (name: string, timestamp: number, msPlayed: number | null): EventRow => ({
      userId: member.id,
      trackId,
      timestamp,
      name,
      msPlayed,
      listened: null,
      context,
      properties,
    });
    if (random.normal() > appeal + member.readiness) return [event("play", time, random.below(30_000))];
    const events = [event("play", time, 30_000 + random.below(200_000))];
    if (context === "library") return events;
    for (const [name, chance] of REACTIONS) {
      if (!random.chance(chance)) continue;
      events.push(event(name, time + 1 + random.below(30_000), null));
      if (name === "save" && this.favourites.length < ROTATION) this.adopt(trackId, 1);
    }
    return events;
  }

  private nextStranger(time: number, context: string): Offer {
    const trackId = drawTrack(this.random, this.tracks);
    if (context !== SURFACE) return { trackId, appeal: 0.4 };
    const { assignment } = this.member;
    const treated = assignment?.variant === "treatment" && time >= assignment.at;
    const quality = playlistQuality(this.member, Math.floor((time - LOG_START) / WEEK));
    return { trackId, appeal: 0.2 + 0.4 * (quality + (treated ? TREATMENT_EFFECT : 0)) };
  }

  private nextFavourite(): Offer {
    if (this.favourites.length === 0) this.adopt(drawTrack(this.random, this.tracks), 0);
    const favourite = this.random.pick(this.favourites);
    const exposure = ++favourite.plays;
    if (exposure >= favourite.lastPlay)
      this.favourites = this.favourites.filter((other) => other !== favourite);
    return { trackId: favourite.trackId, appeal: 0.5 + 0.045 * exposure - 0.0015 * exposure ** 2 };
  }

  /** Most favourites last a few plays, and one in seven lasts for 40 or more. */
  private adopt(trackId: string, plays: number): void {
    const { random } = this;
    const lastPlay = random.chance(1 / 7) ? 40 + random.exponential(12) : 2 + random.exponential(4);
    this.favourites.push({ trackId, plays, lastPlay: Math.floor(lastPlay) });
  }
}
