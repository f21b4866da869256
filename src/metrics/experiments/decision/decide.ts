import { contributorsOf } from "../../../stats/inference/moments.js";
import type { DefinitionPart } from "../../../store/experiments/compare-definitions.js";
import { isValid } from "../validity.js";
import {
  decideVariant,
  type Action,
  type VariantDecision,
  resultFor,
  type Evidence,
} from "./decide-variant.js";

export interface Decision {
  action: Action;
  variant: string | null;
  reason: string;
  amended: boolean;
  variants: VariantDecision[];
  /** The fewest users behind any mean that it compares. */
  fewestUsers: number;
}

type Choice = Omit<Decision, "amended" | "fewestUsers">;

const PART_NAMES: Partial<Record<DefinitionPart, string>> = {
  PRIMARY: "primary metric",
  USERS: "filter on users",
};

/** Of the variants that earn shipping, the best on the primary metric. */
export function decide(evidence: Evidence): Decision {
  const { primary, judged, watched, validity, amendments } = evidence;
  const sign = primary.better === "HIGHER" ? 1 : -1;
  const variants = resultFor(evidence, primary)
    .contrasts.toSorted((a, b) => sign * (b.difference - a.difference) || 0)
    .map((contrast) => decideVariant(evidence, contrast));
  const choice = isValid(validity) ? choose(evidence, variants) : invalidate(evidence, variants);
  const sizes = [...judged.metrics, ...watched].flatMap(({ estimates }) =>
    estimates.map((estimate) => contributorsOf(estimate) || estimate.n || Infinity),
  );
  const decision = { ...choice, fewestUsers: Math.min(...sizes) };
  if (amendments.length === 0) return { ...decision, amended: false };
  const parts = amendments.map((part) => PART_NAMES[part] ?? part.toLowerCase()).join(", ");
  const note = `The definition was amended after data had come (${parts}): compare its versions before relying on this.`;
  return { ...decision, amended: true, reason: `${decision.reason} ${note}` };
}

function choose({ stage }: Evidence, variants: VariantDecision[]): Choice {
  const best = (["SHIP", "KEEP_RUNNING", "DONT_SHIP"] as const)
    .flatMap((action) => variants.filter((one) => one.action === action))
    .at(0);
  if (!best) {
    const reason = "There is no variant besides the control. Send the assignments of the others.";
    return { action: stage === "running" ? "KEEP_RUNNING" : "INVALID", variant: null, reason, variants };
  }
  const reason =
    best.action === "DONT_SHIP" && variants.length > 1
      ? `No variant should ship; at best, ${best.reason}`
      : best.reason;
  return { action: best.action, variant: best.action === "SHIP" ? best.variant : null, reason, variants };
}

/** Where the variants are not comparable, an interval shows neither safety nor harm. */
function invalidate({ validity }: Evidence, variants: VariantDecision[]): Choice {
  const reason = validity.flatMap((check) => (check.passed ? [] : [check.reason])).join(" ");
  const voided = variants.map(({ variant, guardrails, deterioration }): VariantDecision => ({
    variant,
    action: "INVALID",
    reason,
    guardrails: guardrails.map((check) => ({ ...check, status: "UNDECIDED" })),
    deterioration: deterioration.map((check) => ({ ...check, status: "UNDECIDED" })),
  }));
  return { action: "INVALID", variant: null, reason, variants: voided };
}
