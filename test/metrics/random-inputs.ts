import { range } from "../support/range.js";
import { DAY, MONDAY, WEEK } from "../support/rows.js";
import { BUILT_IN, definitionOf } from "./plain-sql.js";

export const WEEKS = 13;
export const USERS = range(12).map((n) => `u${n}`);
export const SURFACES = ["weekly", "radio", "search"];
export const PROPERTIES = { platform: ["web", "ios", "tv"], session: ["s1", "s2", "s3", "s4", "s5"] };
export const PLANS = ["free", "family", "premium"];

/** In code point order "T9" < "t10" < "t2", which is neither their numbers' order nor a dictionary's. */
const TRACKS = ["t2", "t10", "T9", "t1", "é", "z", "t3", "t4", "t5", "t6"];
const OWN_NAMES = ["impression", "purchase"];
const NAMES = ["play", "save", "playlist_add", "artist_view", "album_view", ...OWN_NAMES];
const CATALOG = { artist: ["Ada", "Bo", "Cy"], album: ["One", "Two"], genre: ["folk", "jazz", "pop"] };
const MOODS = ["calm", "loud"];
const RELEASES = ["2019-12-31", "2020-01-01", "2024-06-01"];
const TALLIES = "COUNT ANY MINUTES VALUE TRACKS ARTISTS GENRES DAYS PROPERTY_VALUES".split(" ");

export const iso = (time) => new Date(time).toISOString();

/** Random logs and definitions over so few names that they often meet. What is left out is `undefined`. */
export class RandomInputs {
  random;
  events = [];
  listens = new Set();
  /** Some users come late and some leave early, so that audiences and baselines have edges. */
  stays;

  constructor(random) {
    this.random = random;
    this.stays = USERS.map(() => [
      this.maybe(0.4, () => random.below(50)) ?? 0,
      random.pick([20, 45, 91, 91]),
    ]);
  }

  maybe(chance, make) {
    return this.random.chance(chance) ? make() : undefined;
  }

  some(items, most = 2) {
    return this.random.shuffle([...items]).slice(0, 1 + this.random.below(most));
  }

  /** Often the first or the last millisecond of a day or a week. */
  time(firstDay = 0, days = 7 * WEEKS) {
    const { random } = this;
    const day = firstDay + random.below(Math.min(days, 7 * WEEKS - firstDay));
    const start = MONDAY + (random.chance(0.2) ? day - (day % 7) : day) * DAY;
    return start + random.pick([0, -1, random.below(DAY), random.below(DAY)]);
  }

  /** The last track is left for its events to create. */
  tracks() {
    const orNone = (values) => this.random.pick([...values, null]);
    return this.random.shuffle(TRACKS.slice(0, -1)).map((id) => ({
      id,
      ...Object.fromEntries(Object.entries(CATALOG).map(([field, values]) => [field, orNone(values)])),
      releaseDate: orNone(RELEASES),
      attributes: { mood: id === "t1" ? "calm" : orNone(MOODS) },
    }));
  }

  /** Each row gives every field. The last user has none. */
  users() {
    const { random } = this;
    return USERS.slice(0, -1).flatMap((id) =>
      [...new Set(range(1 + random.below(3)).map(() => this.time()))].map((since) => ({
        id,
        since: iso(since),
        age: random.pick([18, 21, 22, 27, 28, 60, null]),
        attributes: { plan: random.pick(id === "u0" ? PLANS : [...PLANS, null]) },
      })),
    );
  }

  assignments(experiment) {
    return USERS.map((userId, n) => ({
      experiment,
      userId,
      variant: n % 2 === 0 ? "control" : "other",
      assignedAt: iso(this.time(21, 35)),
    }));
  }

  /** New events, with a few corrections by id and a few that are sent again with other properties. */
  moreEvents(count) {
    const made = range(count).flatMap(() => {
      if (this.events.length > 0 && this.random.chance(0.03))
        return { ...this.random.pick(this.events), properties: this.properties() };
      const event = this.event();
      // The methods do not say which is first of two listens of one track in one context at one instant.
      const key = [event.userId, event.trackId, event.context, event.timestamp].join();
      if (event.name === "play" && (event.listened ?? event.msPlayed >= 30_000)) {
        if (this.listens.has(key)) return [];
        this.listens.add(key);
      }
      this.events.push(event);
      return event;
    });
    return this.random.shuffle(made);
  }

  event() {
    const { random } = this;
    const name = random.chance(0.5) ? "play" : random.pick([...NAMES, ...OWN_NAMES]);
    const trackless = OWN_NAMES.includes(name) && random.chance(0.3);
    const { userId, trackId, timestamp } = this.occasion();
    const duration = { msPlayed: random.pick([0, 29_999, 30_000, 200_000, random.below(400_000)]) };
    const flag = { listened: random.chance(0.6) };
    return {
      userId,
      timestamp,
      name,
      trackId: trackless ? undefined : trackId,
      context: random.pick([...SURFACES, "weekly", undefined]),
      ...(name === "play" && random.pick([duration, duration, flag, { ...duration, ...flag }])),
      value: this.maybe(0.6, () => random.pick([0, 0.25, 9.75, -3.5, 1000, random.below(20)])),
      properties: this.properties(),
      id: this.maybe(0.04, () => random.pick(["a", "b"])),
    };
  }

  /** Often an earlier event's instant, or either side of the end of the 28 days after it. */
  occasion() {
    const { random } = this;
    const user = random.below(USERS.length);
    const fresh = {
      userId: USERS[user],
      trackId: random.pick(TRACKS),
      timestamp: iso(this.time(...this.stays[user])),
    };
    if (this.events.length === 0 || random.chance(0.65)) return fresh;
    const { userId, trackId = fresh.trackId, timestamp } = random.pick(this.events);
    if (random.chance(0.4)) return { ...fresh, userId, timestamp };
    const time = Date.parse(timestamp) + random.pick([0, 1, 28 * DAY - 1, 28 * DAY]);
    return time < MONDAY + WEEKS * WEEK ? { userId, trackId, timestamp: iso(time) } : fresh;
  }

  properties() {
    const entries = Object.entries(PROPERTIES).filter(() => this.random.chance(0.7));
    return Object.fromEntries(entries.map(([name, values]) => [name, this.random.pick(values)]));
  }

  /** A condition may name a value that nothing has. */
  condition(name, values) {
    return { name, [this.random.pick(["in", "notIn"])]: this.some([...values, "unheard of"], 3) };
  }

  trackFilter() {
    const fields = {
      ids: this.some(TRACKS, 6),
      artists: this.some(CATALOG.artist),
      albums: this.some(CATALOG.album),
      genres: this.some(CATALOG.genre),
      attributes: [this.condition("mood", MOODS)],
      releasedFrom: RELEASES[1],
      releasedTo: RELEASES[1],
      search: this.random.pick(["T1", "o"]),
    };
    return Object.fromEntries(this.some(Object.entries(fields)));
  }

  userFilter() {
    return this.maybe(0.25, () =>
      this.random.pick([
        { attributes: [this.condition("plan", PLANS)] },
        { minAge: 22 },
        { ids: this.some(USERS, 8) },
      ]),
    );
  }

  measure() {
    const { random } = this;
    const tally = random.pick(TALLIES);
    const ofPlays = tally === "MINUTES" || random.chance(0.5);
    const firstListen = ofPlays ? this.maybe(0.35, () => random.pick(["TRACK", "ARTIST"])) : undefined;
    const conditions = () =>
      this.some(Object.entries(PROPERTIES)).map(([name, values]) => this.condition(name, values));
    return {
      tally,
      property: tally === "PROPERTY_VALUES" ? random.pick(Object.keys(PROPERTIES)) : undefined,
      events: {
        names: ofPlays ? undefined : this.some([...NAMES], 4),
        listened: ofPlays ? this.maybe(0.5, () => Boolean(firstListen) || random.chance(0.5)) : undefined,
        place: random.pick([undefined, "ON", "FOLLOWING", "ON_OR_FOLLOWING"]),
        firstListen,
        properties: this.maybe(0.3, conditions),
        tracks: this.maybe(0.3, () => this.trackFilter()),
      },
    };
  }

  /** A `MetricInput`. It is normalized only where `weekly` allows. */
  metric({ weekly = true } = {}) {
    const { random } = this;
    const input: any = random.chance(0.3)
      ? { metric: random.pick(Object.keys(BUILT_IN)) }
      : { define: { measure: this.measure(), per: this.maybe(0.25, () => this.measure()) } };
    const { measure, per } = definitionOf(input);
    return {
      ...input,
      ...this.maybe(0.25, () => random.pick([{ wholeLog: true }, { surface: random.pick(SURFACES) }])),
      normalized: weekly && !per && !measure.love && random.chance(0.3),
    };
  }

  surface() {
    return this.maybe(0.7, () => this.random.pick(SURFACES));
  }
}
