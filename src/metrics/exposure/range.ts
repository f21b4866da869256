import { badInput, within } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";

export interface RangeInput {
  first?: number;
  last?: number;
  minExposures?: Maybe<number>;
  startedFrom?: Maybe<Date>;
  startedTo?: Maybe<Date>;
  discoveredOn?: Maybe<string>;
}

export interface Range {
  first: number;
  last: number;
  minExposures: number;
  startedFrom: number;
  startedTo: number;
  discoveredOn: string | null;
}

/** Exposure 1 is curiosity, and the study stops at 40. */
export const DEFAULT_RANGE = { first: 2, last: 40 };
export const LAST_EXPOSURE = 1000;

export function parseRange(input: Maybe<RangeInput>): Range {
  const last = within("range.last", input?.last ?? DEFAULT_RANGE.last, 1, LAST_EXPOSURE);
  const first = input?.first ?? DEFAULT_RANGE.first;
  if (first < 1 || first > last) throw badInput("range.first", first, `1 to range.last, which is ${last}`);
  const minExposures = input?.minExposures ?? last;
  if (minExposures < 1) throw badInput("range.minExposures", minExposures, "1 or more");
  const startedFrom = input?.startedFrom?.getTime() ?? -Infinity;
  const startedTo = input?.startedTo?.getTime() ?? Infinity;
  if (startedFrom > startedTo)
    throw badInput("range.startedFrom", input?.startedFrom, "a time up to range.startedTo");
  return { first, last, minExposures, startedFrom, startedTo, discoveredOn: input?.discoveredOn ?? null };
}

/** Whether a history with this many plays is among a curve's trials. */
export function isCounted({ first, minExposures }: Range, plays: number): boolean {
  return plays >= first && plays >= minExposures;
}
