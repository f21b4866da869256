import { LARGEST_PAGE } from "../../metrics/catalog/paging.js";
import { MOST_METRICS } from "../../metrics/experiments/objectives.js";
import { HIGHEST_PLAY_COUNT } from "../../metrics/reliability/reliability.js";
import { MOST_WEEKS } from "../../metrics/weeks/week-range.js";
import { WEEK } from "../../runtime/calendar.js";

/** The arguments of a field and of the fields around it, the nearest of each name. They are unchecked. */
export type Scope = Record<string, unknown>;

/** A fixed number, or one that follows from the arguments. */
export type Amount = number | ((scope: Scope) => number);

export function amountIn(scope: Scope, amount: Amount = 0): number {
  return typeof amount === "number" ? amount : amount(scope);
}

/** A count from a client, kept within the bounds past which its own field refuses it by name. */
export function count(value: unknown, usual: number, most = LARGEST_PAGE): number {
  return typeof value === "number" ? Math.min(Math.max(value, 0), most) : usual;
}

export function weeks({ from, to }: Scope): number {
  const [start, end] = [from, to].map((day) => (typeof day === "string" ? Date.parse(day) : NaN));
  return Number.isNaN(start) ? 12 : count(((end || Date.now()) - start) / WEEK + 1, 12, MOST_WEEKS);
}

const length = (list: unknown, usual: number): number => (Array.isArray(list) ? list.length : usual);

export const page = ({ first }: Scope): number => count(first, 20);
export const metrics = (scope: Scope): number => Math.min(length(scope.metrics, 10), MOST_METRICS);
export const candidates = (scope: Scope): number => length(scope.candidates, 1);
export const gapBins = ({ binsPerDecade }: Scope): number => 6 * count(binsPerDecade, 5, 20) + 2;
export const playCounts = ({ maxPlayCount }: Scope): number => count(maxPlayCount, 50, HIGHEST_PLAY_COUNT);
