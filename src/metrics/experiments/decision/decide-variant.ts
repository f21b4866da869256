import { quote } from "../../../runtime/reprise-error.js";
import { whole } from "../figures.js";
import { FEWEST_USERS, type Contrast } from "../judge.js";
import { checkDeterioration, type DeteriorationCheck, type DeteriorationStatus } from "./deterioration.js";
import { resultFor, type Evidence, type Stage } from "./evidence.js";
import { describeChange, describeGuardrail, describeRange } from "./findings.js";
import { checkGuardrail, type GuardrailCheck, type GuardrailStatus } from "./guardrails.js";

export type Action = "SHIP" | "DONT_SHIP" | "KEEP_RUNNING" | "INVALID";

export interface VariantDecision {
  variant: string;
  action: Action;
  reason: string;
  guardrails: GuardrailCheck[];
  deterioration: DeteriorationCheck[];
}

type Checks = Pick<VariantDecision, "guardrails" | "deterioration">;

/** `finding` follows the variant's name in a sentence, and `advice` is one or more sentences. */
type Conclusion = [action: Action, finding: string, advice: string];

/** What becomes of a variant that has neither earned shipping nor been shown to harm. */
const UNSETTLED: Record<Stage, [Action, string]> = {
  running: ["KEEP_RUNNING", "Keep the experiment running."],
  ended: ["DONT_SHIP", "The experiment has ended: keep the control, or try again with more users."],
  untimed: ["DONT_SHIP", "Keep the control, or import more users' outcomes and read it again."],
};

/**
 * A variant ships if it wins on the primary metric, every guardrail holds and nothing deteriorates. It must pass all
 * of those tests, so they need no correction for their number (Berger's intersection-union test, 1982).
 */
export function decideVariant(evidence: Evidence, contrast: Contrast): VariantDecision {
  const { design, guardrails, watched } = evidence;
  const at = contrast.variant - 1;
  const checks = {
    guardrails: guardrails.map((one) => checkGuardrail(design, one, resultFor(evidence, one).contrasts[at])),
    deterioration: watched.map((result) => checkDeterioration(design, result, result.contrasts[at])),
  };
  const harm = findHarm(evidence, contrast, checks);
  const missing = whatIsMissing(evidence);
  const [action, finding, advice]: Conclusion =
    harm ?? (missing ? ["KEEP_RUNNING", "cannot be judged yet", ""] : weigh(evidence, contrast, checks));
  const variant = design.variants[contrast.variant];
  const reason = [`${quote(variant)} ${finding}.`, advice, missing].filter(Boolean).join(" ");
  return { variant, action, reason, ...checks };
}

/** Any of these rules a variant out, whatever else is known. */
function findHarm(evidence: Evidence, contrast: Contrast, checks: Checks): Conclusion | null {
  const { primary } = evidence;
  if (isSignificant(contrast) && contrast.verdict !== primary.better)
    return ["DONT_SHIP", describeChange(primary.metric, contrast), "Keep the control."];
  const breached = guardrailsWith("BREACHED", evidence, contrast, checks);
  if (breached) return ["DONT_SHIP", `breaches the guardrail on ${breached}`, "Keep the control."];
  const losses = lossesWith("FOUND", evidence, contrast, checks);
  if (!losses) return null;
  const advice =
    "Keep the control. Where some loss is acceptable, define a guardrail on that metric with wholeLog and a margin.";
  return ["DONT_SHIP", losses, advice];
}

/** For a variant that is not shown to harm, and whose metrics can all be measured. */
function weigh(evidence: Evidence, contrast: Contrast, checks: Checks): Conclusion {
  const { design, primary, stage } = evidence;
  const [action, advice] = UNSETTLED[stage];
  const { name } = primary.metric;
  if (!contrast.enoughUsers) {
    const { estimates } = resultFor(evidence, primary);
    const [own, control] = [contrast.variant, 0].map((variant) => whole(estimates[variant].n));
    const finding = `has ${own} users with a value of ${name} and the control has ${control}, where a verdict needs ${FEWEST_USERS} in each`;
    if (stage !== "untimed") return [action, finding, advice];
    return ["KEEP_RUNNING", finding, "Import more users' outcomes, and read it again."];
  }
  const suspected = lossesWith("SUSPECTED", evidence, contrast, checks);
  const doubt =
    suspected &&
    `, but may drive users away: by the plain interval, though not the sequential one, it ${suspected}`;
  if (!isSignificant(contrast)) {
    const range = describeRange(primary.metric, contrast, design.test);
    return [action, `shows no clear effect on ${name} (${range})${doubt}`, advice];
  }
  const gain = describeChange(primary.metric, contrast);
  if (doubt) return [action, gain + doubt, advice];
  const undecided = guardrailsWith("UNDECIDED", evidence, contrast, checks);
  if (undecided) return [action, `${gain}, but harm is not ruled out on ${undecided}`, advice];
  return ["SHIP", checks.guardrails.length > 0 ? `${gain}, and every guardrail holds` : gain, "It can ship."];
}

function isSignificant({ verdict }: Contrast): boolean {
  return verdict === "HIGHER" || verdict === "LOWER";
}

/** A sentence for each thing that the primary metric and the guardrails lack. Empty if there is none. */
function whatIsMissing({ judged }: Evidence): string {
  const lacking = new Set(judged.metrics.flatMap(({ missing }) => missing ?? []));
  return [...lacking].map((text) => text[0].toUpperCase() + text.slice(1).replace(/\.?$/, ".")).join(" ");
}

/** Those guardrails in words. Empty if there is none. */
function guardrailsWith(
  status: GuardrailStatus,
  evidence: Evidence,
  { variant }: Contrast,
  checks: Checks,
): string {
  return evidence.guardrails
    .filter((_, index) => checks.guardrails[index].status === status)
    .map((one) =>
      describeGuardrail(one, resultFor(evidence, one).contrasts[variant - 1], evidence.design.test),
    )
    .join(" and ");
}

/** The changes in those watched metrics, in words. Empty if there is none. */
function lossesWith(
  status: DeteriorationStatus,
  { watched }: Evidence,
  { variant }: Contrast,
  checks: Checks,
): string {
  return watched
    .filter((_, index) => checks.deterioration[index].status === status)
    .map(({ metric, contrasts }) => describeChange(metric, contrasts[variant - 1]))
    .join(" and ");
}
