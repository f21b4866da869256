import type { Interval } from "../../../stats/interval.js";
import type { Design } from "../design.js";
import type { Contrast } from "../judge.js";
import type { Guardrail } from "../objectives.js";
import { intervalOrNull } from "../results.js";

export type GuardrailStatus = "HELD" | "BREACHED" | "UNDECIDED";

export interface GuardrailCheck {
  metric: string;
  status: GuardrailStatus;
  margin: number;
  interval: Interval | null;
}

/** Non-inferiority: a guardrail holds when its whole interval is on the safe side of the margin. */
export function checkGuardrail(
  { test }: Design,
  { metric, better, margin, relative }: Guardrail,
  contrast: Contrast,
): GuardrailCheck {
  const isShare = relative && !Number.isNaN(contrast.relative);
  const [effect, error] = isShare
    ? [contrast.relative, contrast.relativeError]
    : [contrast.difference, contrast.standardError];
  // Any share of a control's mean of 0 is 0, so there a relative margin tolerates no harm.
  const tolerated = relative && !isShare ? 0 : margin;
  const halfWidth = contrast[test].width * error;
  const room = (better === "HIGHER" ? effect : -effect) + tolerated;
  const decided = contrast.enoughUsers && Math.abs(room) > halfWidth;
  return {
    metric: metric.name,
    status: !decided ? "UNDECIDED" : room > 0 ? "HELD" : "BREACHED",
    margin,
    interval: relative && !isShare ? null : intervalOrNull(effect, halfWidth),
  };
}
