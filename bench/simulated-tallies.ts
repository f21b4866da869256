import type { Observations } from "../src/metrics/experiments/estimate.js";
import type { Random } from "../src/runtime/random.js";

/** The length of an experiment, and of CUPED's time before it. */
export const DAYS = 28;

/** Users enter evenly over the first days. */
const ENTRY_DAYS = 14;

const RETENTION = { fromDay: 7, toDay: 14 };

export const TALLY_KINDS = [
  "spend",
  "spend, CUPED",
  "saves per play",
  "clicks per impression",
  "value per purchase",
  "artists",
  "artists, CUPED",
  "retention",
  "retention, CUPED",
] as const;
export type TallyKind = (typeof TALLY_KINDS)[number];

export interface SimulatedDay {
  /** The artist of each play, as a number. */
  artists: number[];
  saves: number;
  impressions: number;
  clicks: number;
  /** The price of each purchase. */
  prices: number[];
}

/**
 * One user's days, without any treatment. Habits, tastes, budgets and prices are log-normal. About one user in five buys
 * anything, and a hundredth of the users spend 40% of the money. Impressions are about as uneven, and far more so than
 * plays. After `stays` days, one user in 50 leaves for good each day.
 */
export function simulateDays(random: Random, days: number, stays: number): SimulatedDay[] {
  const factor = (deviation: number): number => Math.exp(random.normal(-(deviation ** 2) / 2, deviation));
  const [habit, saving, budget] = [0.6 * factor(1.2), 0.08 * factor(0.8), 10 * factor(1)];
  const [variety, leaves] = [8 * factor(0.7), stays + random.exponential(50)];
  const [browsing, clicking] = [20 * factor(1.6), Math.min(1, 0.08 * factor(0.8))];
  return Array.from({ length: days }, (_, day) => {
    const own: SimulatedDay = { artists: [], saves: 0, impressions: 0, clicks: 0, prices: [] };
    for (let plays = day < leaves ? random.poisson(habit) : 0; plays > 0; plays--) {
      own.artists.push(Math.floor(random.exponential(variety)));
      if (random.chance(saving)) own.saves++;
      if (random.chance(0.03)) own.prices.push(budget * factor(1));
    }
    own.impressions = Math.round(own.artists.length * browsing);
    own.clicks = Math.floor(own.impressions * clicking + random.uniform());
    return own;
  });
}

class Totals {
  readonly artists = new Set<number>();
  plays = 0;
  saves = 0;
  impressions = 0;
  clicks = 0;
  spend = 0;
  purchases = 0;

  add({ artists, saves, impressions, clicks, prices }: SimulatedDay): this {
    for (const artist of artists) this.artists.add(artist);
    for (const price of prices) this.spend += price;
    this.purchases += prices.length;
    this.plays += artists.length;
    this.saves += saves;
    this.impressions += impressions;
    this.clicks += clicks;
    return this;
  }
}

/** What a readout would observe at the end of each day. NaN is a user who has not entered, or whose window is not over. */
export function simulateTallies(random: Random, users: number): Record<TallyKind, Observations[]> {
  const column = (): Float64Array => new Float64Array(users).fill(NaN);
  const daily = (): Float64Array[] => Array.from({ length: DAYS }, column);
  const [spend, purchases, saves, plays, clicks, impressions, artists, retained] = Array.from(
    { length: 8 },
    daily,
  );
  const before = { spend: column(), artists: column(), active: column() };
  for (let user = 0; user < users; user++) {
    const entry = random.below(ENTRY_DAYS);
    const days = simulateDays(random, 2 * DAYS - entry, DAYS);
    const earlier = days.splice(0, DAYS).reduce((totals, day) => totals.add(day), new Totals());
    before.spend[user] = earlier.spend;
    before.artists[user] = earlier.artists.size;
    before.active[user] = Number(earlier.plays > 0);
    const returned = days.slice(RETENTION.fromDay, RETENTION.toDay).some((day) => day.artists.length > 0);
    const totals = new Totals();
    days.forEach((day, since) => {
      const look = entry + since;
      totals.add(day);
      spend[look][user] = totals.spend;
      purchases[look][user] = totals.purchases;
      saves[look][user] = totals.saves;
      plays[look][user] = totals.plays;
      clicks[look][user] = totals.clicks;
      impressions[look][user] = totals.impressions;
      artists[look][user] = totals.artists.size;
      if (since + 1 >= RETENTION.toDay) retained[look][user] = Number(returned);
    });
  }
  const plain = (looks: Float64Array[]): Observations[] => looks.map((y) => ({ kind: "mean", y }));
  const cuped = (looks: Float64Array[], x: Float64Array): Observations[] =>
    looks.map((y) => ({ kind: "cuped", y, x }));
  const ratio = (looks: Float64Array[], per: Float64Array[]): Observations[] =>
    looks.map((y, look) => ({ kind: "ratio", y, x: per[look] }));
  return {
    spend: plain(spend),
    "spend, CUPED": cuped(spend, before.spend),
    "saves per play": ratio(saves, plays),
    "clicks per impression": ratio(clicks, impressions),
    "value per purchase": ratio(spend, purchases),
    artists: plain(artists),
    "artists, CUPED": cuped(artists, before.artists),
    retention: plain(retained),
    "retention, CUPED": cuped(retained, before.active),
  };
}
