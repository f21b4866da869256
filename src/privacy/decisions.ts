import type { Decision } from "../metrics/experiments/decision/decide.js";
import { FEWEST_USERS, isTooFew, type Screened } from "./rule.js";

const HIDDEN_REASON = `The figures behind this decision are hidden, as they could reveal under ${FEWEST_USERS} users. An analyst key shows them.`;

/** The decision on all users, explained by the figures of those shown if they lead to the same. */
export function screenDecision(whole: Decision, part: Decision): Screened<Decision> {
  const conclusions = withoutFigures(whole);
  const agree = JSON.stringify(conclusions) === JSON.stringify(withoutFigures(part));
  return agree && !isTooFew(part.fewestUsers) ? part : conclusions;
}

function withoutFigures({ action, variant, amended, variants }: Decision): Screened<Decision> {
  return {
    hidden: true,
    action,
    variant,
    amended,
    reason: HIDDEN_REASON,
    variants: variants.map(({ variant, action, guardrails, deterioration }) => ({
      variant,
      action,
      reason: HIDDEN_REASON,
      guardrails: guardrails.map(({ metric, status, margin }) => ({ metric, status, margin })),
      deterioration: deterioration.map(({ metric, status }) => ({ metric, status })),
    })),
  };
}
