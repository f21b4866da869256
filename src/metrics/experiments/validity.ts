import { grouped } from "../../runtime/text/grouped.js";
import { HOUR, DAY } from "../../runtime/calendar.js";
import { quote } from "../../runtime/reprise-error.js";
import { compareMeans } from "../../stats/inference/compare-means.js";
import { ALARM } from "./alarm.js";
import type { Design } from "./design.js";
import { estimateGroups } from "./estimate.js";
import { figure, percent } from "./figures.js";
import type { Judged } from "./judge.js";

export type ValidityKind = "SAMPLE_RATIO" | "SEVERAL_VARIANTS" | "ASSIGNMENT_TIMES";

/** One way in which variants can differ by more than their treatment. */
export interface ValidityCheck {
  kind: ValidityKind;
  passed: boolean;
  /** What was found and, for a failure, what to do. */
  reason: string;
}

/** Who entered which variant, and when. The lists run in step. */
export interface Enrolment {
  /** A position in the design's variants, or -1 for a user who is left out. */
  variantOf: Int32Array;
  assignedAt: Float64Array;
  /** How many more were assigned, but to several variants. */
  inSeveral: number;
}

const MOST_IN_SEVERAL = 0.05;

export function checkValidity(design: Design, enrolment: Enrolment, judged: Judged): ValidityCheck[] {
  const users = judged.users.reduce((sum, count) => sum + count, 0);
  return [
    { kind: "SAMPLE_RATIO", ...checkSplit(design, judged) },
    { kind: "SEVERAL_VARIANTS", ...checkCrossing(enrolment.inSeveral, users + enrolment.inSeveral) },
    { kind: "ASSIGNMENT_TIMES", ...checkTimes(design, enrolment) },
  ];
}

/** The checks of some of an experiment's users, with those of the whole experiment standing in for the same kinds. */
export function withInherited(own: ValidityCheck[], inherited: ValidityCheck[]): ValidityCheck[] {
  return own.map((check) => inherited.find(({ kind }) => kind === check.kind) ?? check);
}

export function isValid(checks: ValidityCheck[]): boolean {
  return checks.every(({ passed }) => passed);
}

type CheckResult = Omit<ValidityCheck, "kind">;

function checkSplit(
  { variants, weights, weightsDeclared }: Design,
  { users, sampleRatio }: Judged,
): CheckResult {
  const found = `The users (${variants.map((name, at) => `${grouped(users[at])} in ${quote(name)}`).join(", ")})`;
  const plan = weightsDeclared ? `the planned split of ${weights.join(" : ")}` : "an equal split";
  if (!sampleRatio.mismatch) return { passed: true, reason: `${found} agree with ${plan}.` };
  const repair = "find where assignment or logging loses users, and run the experiment again";
  const advice = weightsDeclared
    ? `To trust a result, ${repair}.`
    : `An equal split was assumed, since the definition has no weights. If another was planned, declare it with the weights of defineExperiment; if not, ${repair}.`;
  return { passed: false, reason: `${found} do not follow ${plan} (p < ${ALARM}). ${advice}` };
}

/** Users who stay in one variant tend to be the light ones, so leaving out many others changes who is compared. */
function checkCrossing(inSeveral: number, assigned: number): CheckResult {
  if (inSeveral === 0) return { passed: true, reason: "No user was seen in several variants." };
  const found = `${grouped(inSeveral)} of the ${grouped(assigned)} users assigned (${percent(inSeveral / assigned)}) were seen in several variants`;
  const limit = `the limit of ${percent(MOST_IN_SEVERAL)}`;
  if (inSeveral / assigned <= MOST_IN_SEVERAL) return { passed: true, reason: `${found}, within ${limit}.` };
  const advice = "Make each user keep their variant, and run the experiment again.";
  return { passed: false, reason: `${found}, over ${limit}, so the rest are no fair sample. ${advice}` };
}

/** Users are measured from their assignment, so a variant that is logged later has less time to do anything. */
function checkTimes({ variants }: Design, { variantOf, assignedAt }: Enrolment): CheckResult {
  const [control, ...others] = estimateGroups({ kind: "mean", y: assignedAt }, variantOf, variants.length);
  const gaps = others.flatMap((other, at) => {
    const { difference, fixed } = compareMeans(control, other);
    const isCertain = fixed.p < ALARM || control.variance + other.variance === 0;
    if (!isCertain || Math.abs(difference) <= HOUR) return [];
    const when = `${lengthOf(Math.abs(difference))} ${difference > 0 ? "later" : "earlier"}`;
    return [`those of ${quote(variants[at + 1])} were assigned ${when}`];
  });
  if (gaps.length === 0) {
    const reason = "No variant's mean time of assignment is clearly over an hour from the control's.";
    return { passed: true, reason };
  }
  const found = `Against the users of ${quote(variants[0])}, ${gaps.join(" and ")} on average`;
  const advice =
    "Start all variants together, log their assignments at the same step, and run the experiment again.";
  return { passed: false, reason: `${found}, so they are measured over different times. ${advice}` };
}

function lengthOf(milliseconds: number): string {
  return milliseconds < 2 * DAY
    ? `${figure(milliseconds / HOUR)} hours`
    : `${figure(milliseconds / DAY)} days`;
}
