import type { Metric } from "../../trend/metric.js";
import type { Design } from "../design.js";
import { figure, percent } from "../figures.js";
import { FEWEST_USERS, type Contrast } from "../judge.js";
import type { Guardrail } from "../objectives.js";

/** Such as "lowers SAVES by 12%". */
export function describeChange(metric: Metric, { difference, lift }: Contrast): string {
  const change = `${difference > 0 ? "raises" : "lowers"} ${metric.name} by`;
  if (metric.kind === "normalized")
    return `${change} ${figure(Math.abs(difference))} of a user's usual deviation`;
  return `${change} ${Number.isNaN(lift) ? figure(Math.abs(difference)) : percent(Math.abs(lift))}`;
}

/** The interval of the test in force, such as "-3.1% to +4%". */
export function describeRange(metric: Metric, contrast: Contrast, test: Design["test"]): string {
  return rangeOf(contrast, test, metric.kind !== "normalized" && !Number.isNaN(contrast.lift));
}

/** Such as "SKIP_RATE (+0.01 to +0.05, against a margin of 0.03)". */
export function describeGuardrail(
  { metric, margin, relative }: Guardrail,
  contrast: Contrast,
  test: Design["test"],
): string {
  if (!contrast.enoughUsers) return `${metric.name} (under ${FEWEST_USERS} users of a variant have a value)`;
  const isShare = relative && !Number.isNaN(contrast.relative);
  const allowed = !relative
    ? figure(margin)
    : isShare
      ? percent(margin)
      : `${percent(margin)} of a mean of 0`;
  return `${metric.name} (${rangeOf(contrast, test, isShare)}, against a margin of ${allowed})`;
}

function rangeOf(contrast: Contrast, test: Design["test"], isShare: boolean): string {
  const [centre, error, format] = isShare
    ? [contrast.relative, contrast.relativeError, percent]
    : [contrast.difference, contrast.standardError, figure];
  const halfWidth = contrast[test].width * error;
  if (Number.isNaN(halfWidth)) return "no interval, since its values do not vary";
  return [centre - halfWidth, centre + halfWidth]
    .map((end) => (end > 0 ? "+" : "") + format(end))
    .join(" to ");
}
