import { grouped } from "../runtime/text/grouped.js";
import type { ImportCounts } from "../store/events/sources/past-imports.js";

/** A line of counts that add up, then an indented line for each reason that rows were left out. */
export function describeCounts({ read, stored, present, leftOut }: ImportCounts, removed = false): string[] {
  const reasons = Object.entries(leftOut).sort(([, a], [, b]) => b - a);
  const counts = [
    `${grouped(read)} read`,
    `${grouped(stored)} ${removed ? "removed" : "stored"}`,
    `${grouped(present)} ${removed ? "not there to remove" : "already present"}`,
    `${grouped(reasons.reduce((sum, [, rows]) => sum + rows, 0))} left out`,
  ];
  return [counts.join(", "), ...reasons.map(([reason, rows]) => `  ${grouped(rows)} left out: ${reason}`)];
}
