import { reduce } from "../../engine/reduce.js";
import { WEEK } from "../../runtime/calendar.js";
import type { KeySet } from "../../runtime/collections/key-set.js";
import { badInput, RepriseError } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { compareText } from "../catalog/compare-text.js";
import { usersByAgeBand, usersByAttribute, type Partition } from "../catalog/partitions.js";
import { readCoverage } from "../coverage/coverage.js";
import { GOAL_MODELS } from "../goals/goal-model.js";
import type { Analysis } from "./analysis.js";
import type { Assessment } from "./assess.js";
import { EARLIER_GOAL } from "./earlier-goal.js";
import { compareVariants, contrastsOf, giveVerdicts } from "./judge.js";
import { observe } from "./observe.js";
import { joinColumns } from "./observed-part.js";
import { resultsOf, type Results } from "./results.js";
import { checkValidity, isValid, withInherited } from "./validity.js";

export const MOST_WEEKS = 52;
export const MOST_SEGMENTS = 100;

export type BreakdownField = "USER_ATTRIBUTE" | "AGE_BAND" | "GOAL";

export interface Breakdown {
  field: BreakdownField;
  name?: Maybe<string>;
  ageBounds: number[];
  /** Only these users are in a segment, which then says nothing of how users were assigned. */
  keys?: KeySet;
}

export interface Segment extends Results {
  label: string;
}

interface Part extends Assessment {
  label: string;
}

/** The labels of the segments, and each user's position in them or -1. */
interface Division {
  labels: string[];
  segmentOf: Int32Array;
}

/** The effect in each week since assignment that anyone has finished. Outcomes have no weeks, and are left out. */
export async function effectByWeek(reader: Reader, analysis: Analysis): Promise<Segment[]> {
  const { design, measurement, enrolment, validity } = analysis;
  const { firstAssignedAt, endsAt } = measurement.cohort;
  const metrics = analysis.metrics.filter(({ kind }) => kind !== "outcome");
  if (metrics.length === 0) return [];
  const coverage = await readCoverage(reader);
  const isOver = (time: number): boolean => time <= endsAt && coverage.reaches(time);
  const parts: Part[] = [];
  for (let nth = 1; nth <= MOST_WEEKS && isOver(firstAssignedAt + nth * WEEK); nth++) {
    const observed = await observe(reader, measurement, metrics, nth);
    const judged = compareVariants(design, enrolment.variantOf, metrics, observed);
    parts.push({ label: `week ${nth}`, judged, validity });
  }
  return judgeTogether(analysis, parts);
}

/** The effect within each segment of users, which are fixed by what was true before assignment. */
export async function breakDown(reader: Reader, analysis: Analysis, by: Breakdown): Promise<Segment[]> {
  const { design, enrolment, metrics, observed } = analysis;
  const { labels, segmentOf } = await divide(reader, analysis, by);
  const present = [...new Set(segmentOf)].filter((segment) => segment >= 0);
  if (present.length > MOST_SEGMENTS) {
    throw new RepriseError(
      "LIMIT_EXCEEDED",
      `by gives ${present.length} segments; the limit is ${MOST_SEGMENTS}.`,
    );
  }
  present.sort((a, b) => (by.field === "USER_ATTRIBUTE" ? compareText(labels[a], labels[b]) : a - b));
  const parts = present.map((segment): Part => {
    const variantOf = enrolment.variantOf.map((variant, user) =>
      segmentOf[user] === segment ? variant : -1,
    );
    const judged = compareVariants(design, variantOf, metrics, observed);
    const own = checkValidity(design, { ...enrolment, variantOf }, judged);
    // What is wrong with the whole is wrong with a segment. Users in several variants belong to no segment.
    const inherited = analysis.validity.filter(
      ({ passed, kind }) => !passed || kind === "SEVERAL_VARIANTS" || by.keys,
    );
    return { label: labels[segment], judged, validity: withInherited(own, inherited) };
  });
  return judgeTogether(analysis, parts);
}

/** Corrects for every comparison in every part. */
function judgeTogether({ design }: Analysis, parts: Part[]): Segment[] {
  giveVerdicts(design, contrastsOf(...parts.map(({ judged }) => judged)), false);
  return parts.map((part) => {
    if (!isValid(part.validity))
      for (const contrast of contrastsOf(part.judged)) contrast.verdict = "INVALID";
    return { label: part.label, ...resultsOf(design, part) };
  });
}

async function divide(
  reader: Reader,
  analysis: Analysis,
  { field, name, ageBounds, keys }: Breakdown,
): Promise<Division> {
  const byPartition = (partition: Partition): Division => ({
    labels: partition.groups.map(({ label }) => label),
    segmentOf: analysis.measurement.cohort.users.keys.map((user) =>
      keys && !keys.has(user) ? -1 : partition.groupOf(user),
    ),
  });
  if (field === "GOAL") return byEarlierGoal(reader, analysis);
  if (field === "AGE_BAND") return byPartition(await usersByAgeBand(reader, ageBounds, analysis.describedAt));
  if (!name) throw badInput("by.name", name ?? null, "the name of a user attribute");
  return byPartition(await usersByAttribute(reader, name, analysis.describedAt));
}

async function byEarlierGoal(
  reader: Reader,
  { measurement: { surface, cohort } }: Analysis,
): Promise<Division> {
  const model = await GOAL_MODELS.require(reader, surface.name);
  const labels = [...model.clusters.map(({ goal, index }) => goal ?? `cluster ${index}`), "no earlier week"];
  const { centres, means, factors } = model;
  const question = { surface: surface.key, cohort: cohort.part, model: { centres, means, factors } };
  const [clusters] = joinColumns(await reduce(reader, EARLIER_GOAL, question, cohort.users), 1, cohort.size);
  return { labels, segmentOf: new Int32Array(clusters) };
}
