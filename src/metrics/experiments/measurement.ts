import type { KeySet } from "../../runtime/collections/key-set.js";
import type { Reader } from "../../store/db/reader.js";
import { pinnedVersion, type Definition } from "../../store/experiments/definition.js";
import { definedSurface, type Surface } from "../weeks/surface.js";
import type { ObservedUsers } from "./observed-users.js";

/** Who is measured, where and how. */
export interface Measurement {
  /** The surface of the metrics that are not on the whole log. */
  surface: Surface;
  observedUsers: ObservedUsers;
  /** The same users as a set, which is how the engine takes them. */
  keys: KeySet;
  cuped: boolean;
  capPercentile: number | null;
  /** Null in a rehearsal, which has no outcomes and takes the newest models. */
  experiment: { key: number; name: string; definition: Definition | null; timed: boolean } | null;
}

/** The earliest of some times of assignment, passing over NaN. Infinity if there is none. */
export function earliest(assignedAt: Float64Array): number {
  return assignedAt.reduce((least, time) => (time < least ? time : least), Infinity);
}

export async function surfaceFor(
  reader: Reader,
  { surface }: Measurement,
  wholeLog: boolean,
): Promise<Surface> {
  return wholeLog ? definedSurface(reader, null) : surface;
}

/** The version of a surface's satisfaction model to measure with, or null for the newest. */
export function modelVersionFor({ experiment }: Measurement, surface: string | null): number | null {
  return experiment?.definition ? pinnedVersion(experiment.definition, surface) : null;
}
