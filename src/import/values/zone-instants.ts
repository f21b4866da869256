import { IANAZone } from "luxon";
import { DAY } from "../../runtime/calendar.js";

const MINUTE_MS = 60_000;

/** By zone and day, the offsets in force from a day before it to a day after. Asking the zone is slow. */
const offsetsByZone = new Map<string, Map<number, number[]>>();

function offsetsAround(zone: string, day: number): number[] {
  let byDay = offsetsByZone.get(zone);
  if (!byDay) offsetsByZone.set(zone, (byDay = new Map<number, number[]>()));
  let offsets = byDay.get(day);
  if (!offsets) {
    offsets = [...new Set([day - 1, day + 2].map((edge) => IANAZone.create(zone).offset(edge * DAY)))];
    byDay.set(day, offsets);
  }
  return offsets;
}

/**
 * The instants, in order, at which the clocks of `zone` showed `wall` (given as if it were UTC): none in
 * the hour that they skip, and two in the hour that they repeat.
 */
export function zoneInstants(zone: string, wall: number): number[] {
  const offsets = offsetsAround(zone, Math.floor(wall / DAY));
  return offsets
    .filter(
      (offset) => offsets.length === 1 || IANAZone.create(zone).offset(wall - offset * MINUTE_MS) === offset,
    )
    .map((offset) => Math.round(wall - offset * MINUTE_MS));
}
