import type { Metric } from "../../trend/metric.js";
import type { Design } from "../design.js";
import { figure, percent } from "../figures.js";
import { FEWEST_USERS, type Contrast } from "../judge.js";
import type { Guardrail } from "../objectives.js";
import { guardrailRange, type GuardrailRange } from "./guardrails.js";

/** Such as "lowers SAVES by 12%". */
export function describeChange(metric: Metric, { difference, lift }: Contrast): string {
  const change = `${difference > 0 ? "raises" : "lowers"} ${metric.name} by`;
  if (metric.kind === "normalized")
    return `${change} ${figure(Math.abs(difference))} of a user's usual deviation`;
  return `${change} ${Number.isNaN(lift) ? figure(Math.abs(difference)) : percent(Math.abs(lift))}`;
}

/** The interval of the test in force, such as "-3.1% to +4%". */
export function describeRange(metric: Metric, contrast: Contrast, test: Design["test"]): string {
  const isShare = metric.kind !== "normalized" && !Number.isNaN(contrast.lift);
  const [effect, error] = isShare
    ? [contrast.lift, contrast.relativeError]
    : [contrast.difference, contrast.standardError];
  return spell({ isShare, effect, halfWidth: contrast[test].width * error });
}

/** Such as "SKIP_RATE (+0.01 to +0.05, against a margin of 0.03)". */
export function describeGuardrail(guardrail: Guardrail, contrast: Contrast, test: Design["test"]): string {
  const { metric, margin, relative } = guardrail;
  if (!contrast.enoughUsers) return `${metric.name} (under ${FEWEST_USERS} users of a variant have a value)`;
  const range = guardrailRange(guardrail, contrast, test);
  const allowed = !relative
    ? figure(margin)
    : range.isShare
      ? percent(margin)
      : `${percent(margin)} of a mean of 0`;
  return `${metric.name} (${spell(range)}, against a margin of ${allowed})`;
}

function spell({ isShare, effect, halfWidth }: GuardrailRange): string {
  if (Number.isNaN(halfWidth)) return "no interval, since its values do not vary";
  return [effect - halfWidth, effect + halfWidth]
    .map((end) => (end > 0 ? "+" : "") + (isShare ? percent : figure)(end))
    .join(" to ");
}
