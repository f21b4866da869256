import { WEEK } from "../../src/runtime/calendar.js";
import { Random } from "../../src/runtime/random.js";
import type { UserRow } from "../../src/store/catalog/rows.js";
import { simulateListeners } from "../listeners.js";
import { REPEATS_WEEKS } from "../repeats.js";
import { LOG_START, type SimulationOptions } from "../simulation.js";

/**
 * What people pay for: their plan, and records, shirts and tickets from the shop.
 *
 * Planted truths:
 * - Each week a user changes plan with the chance in `SWITCHING`, so the premium share grows from 60%.
 * - One play in `PLAYS_A_PURCHASE` leads to a purchase. Its value is log-normal, with the median `MEDIAN_PRICE` and a
 *   mean twice that: the dearest tenth of the purchases bring in nearly half of the revenue.
 * - The experiment "offer" assigns everyone in week 11. Its variant "banner" multiplies the chances of a purchase and
 *   of an upgrade by `OFFER_EFFECT`. It changes no one's listening.
 */
export const SWITCHING = { free: 0.02, premium: 0.005 };
export const PLAYS_A_PURCHASE = 300;
export const MEDIAN_PRICE = 8;
export const OFFER_EFFECT = 2;

/** Of the logarithm of a price. */
const PRICE_DEVIATION = Math.sqrt(2 * Math.log(2));

export interface Customer {
  userId: string;
  offer: { variant: "control" | "banner"; assignedAt: number };
  /** The first plan, and each change of it. */
  plans: UserRow[];
}

export function simulateCustomers(options: SimulationOptions): Customer[] {
  const random = new Random(options.seed, 81);
  return simulateListeners(options).map(({ id, attributes }) => {
    const variant = random.pick(["control", "banner"] as const);
    const offer = { variant, assignedAt: LOG_START + 10 * WEEK + random.below(WEEK) };
    let plan = attributes.plan as keyof typeof SWITCHING;
    const plans = [{ id, since: LOG_START, attributes: { plan } }];
    for (let week = 0; week < REPEATS_WEEKS; week++) {
      const since = LOG_START + week * WEEK + 1 + random.below(WEEK - 1);
      if (!random.chance(SWITCHING[plan] * (plan === "free" ? effectOf(offer, since) : 1))) continue;
      plan = plan === "free" ? "premium" : "free";
      plans.push({ id, since, attributes: { plan } });
    }
    return { userId: id, offer, plans };
  });
}

/** The value of the purchase that a play leads to, or null if it leads to none. */
export function purchaseAfter(random: Random, { offer }: Customer, time: number): number | null {
  if (!random.chance(effectOf(offer, time) / PLAYS_A_PURCHASE)) return null;
  return Math.ceil(100 * MEDIAN_PRICE * Math.exp(random.normal(0, PRICE_DEVIATION))) / 100;
}

function effectOf({ variant, assignedAt }: Customer["offer"], time: number): number {
  return variant === "banner" && time >= assignedAt ? OFFER_EFFECT : 1;
}
