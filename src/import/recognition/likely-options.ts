import { shellWord } from "../../runtime/text/shell-word.js";
import { spellingKey } from "../../runtime/text/spelling-key.js";
import { positionOf } from "../containers/table.js";
import type { ImportOptions } from "../options.js";
import { mappedName } from "../rows/layout.js";
import { DurationTally, unitInName } from "../values/duration-unit.js";
import type { Roles, SampledColumn } from "./guess-roles.js";

/** A `--map` for each column that is not already read as the field that it is listed under. */
function maps(byField: Record<string, SampledColumn | undefined>, options: ImportOptions): string[] {
  return Object.entries(byField).flatMap(([field, column]) => {
    if (!column || spellingKey(mappedName(column.name, options)) === spellingKey(field)) return [];
    return `--map ${shellWord(`${positionOf(column.name) ?? column.name}=${field}`)}`;
  });
}

function holdsSeconds({ name, values }: SampledColumn): boolean {
  const unit = unitInName(name);
  if (unit) return unit === "seconds";
  const tally = new DurationTally();
  for (const value of values) tally.add(Number(value));
  return tally.looksLikeSeconds;
}

/** The options that would read a table as a log. Undefined if it has no time, or neither a track nor an event. */
export function logOptions(roles: Roles, options: ImportOptions): string | undefined {
  const { user, trackId, title, artist, time, duration, event, hasOthers } = roles;
  if (!time || !(trackId ?? title ?? event)) return undefined;
  // Only a log of songs by name can do without durations.
  const byName = title !== undefined && artist !== undefined && !(trackId && duration);
  // Mapping a column to the empty field ignores it.
  const songs = byName
    ? { track: title, artist, "": trackId?.key === "trackid" ? trackId : undefined }
    : { track_id: trackId ?? title };
  const durationField = duration?.key === "listened" ? "listened" : "ms_played";
  const words = [
    ...maps({ user_id: user, ...songs, timestamp: time, [durationField]: duration, event }, options),
    ...(duration && !options.durationUnit && holdsSeconds(duration) ? ["--duration-unit seconds"] : []),
    // A column with no role may be the user, and --user would then merge everyone.
    ...(!user && !hasOthers && !byName && options.user === undefined ? ["--user me"] : []),
  ];
  return words.join(" ") || undefined;
}

export function logAdvice(roles: Roles, options: ImportOptions): string {
  const likely = logOptions(roles, options);
  return likely
    ? `the likely options are: ${likely}`
    : "name its user_id, track_id, timestamp and ms_played columns with --map COLUMN=FIELD";
}

export function assignmentOptions({ variant, time }: Roles, options: ImportOptions): string {
  const words = maps({ variant, assigned_at: time }, options);
  return [...words, ...(options.experiment === undefined ? ["--experiment NAME"] : [])].join(" ");
}

/** Undefined if it has no score or no time. */
export function surveyOptions({ time, score }: Roles, options: ImportOptions): string | undefined {
  return time && score && maps({ week: time, score }, options).join(" ");
}
