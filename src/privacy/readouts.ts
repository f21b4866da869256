import { assessWhole } from "../metrics/experiments/analysis.js";
import type { Decision } from "../metrics/experiments/decision/decide.js";
import { readDecision } from "../metrics/experiments/decision/read-decision.js";
import type { DescribedExperiment } from "../metrics/experiments/describe.js";
import { readout, type Readout } from "../metrics/experiments/readout.js";
import { resultsOf, type MetricResult, type Results } from "../metrics/experiments/results.js";
import { breakDown, effectByWeek, type Segment } from "../metrics/experiments/segments.js";
import type { Metric } from "../metrics/definitions/metric.js";
import type { Breakdown } from "../metrics/trend/split-trend.js";
import { traitOfExperiment, traitsOfFilter, traitsOfGrouping } from "./asked-traits.js";
import { requirePublicMetrics } from "./metrics.js";
import {
  FEWEST_USERS,
  forbidden,
  hiddenAnswer,
  isTooFew,
  requireCohort,
  type PublicView,
  type Screened,
} from "./rule.js";
import { isPublicContext, requirePublicSurface } from "./surfaces.js";
import { readUserBlocks } from "./user-blocks.js";

interface PublicReadout extends Readout {
  /** Whether some of the entrants are left out because their variant is hidden. */
  hidden: boolean;
  isFiltered: boolean;
}

/** Every entrant has a value of these metrics. For any other, a block might hold only one user with a value. */
const UNIVERSAL: Metric["kind"][] = ["plain", "ratio"];

/** A readout of the entrants whose variant the key may see. Its split, checks and decision are of all entrants. */
export async function publicReadout(
  view: PublicView,
  experiment: DescribedExperiment,
  options: Parameters<typeof readout>[2],
): Promise<PublicReadout> {
  const { reader } = view;
  const trial = await experiment.trial();
  const { name, definition } = trial.experiment;
  // Two caps differ by the values of the few users between them.
  if (typeof options.capPercentile === "number") throw forbidden("choose a cap");
  await requirePublicSurface(reader, options.surface);
  await requirePublicMetrics(view, options.metrics ?? []);
  if (definition?.surface && !(await isPublicContext(reader, definition.surface))) throw hiddenAnswer();

  const variant = await traitOfExperiment(view, "name", name);
  const traits = await traitsOfFilter(view, options.users);
  const blocks = await readUserBlocks(reader);
  const shown = blocks.usersShowing([variant]);
  const isFiltered = traits.length > 0;
  const keys = isFiltered ? blocks.usersShowing([variant, ...traits]) : shown;
  const result = await readout(reader, trial, { ...options, users: { ...options.users, keys } });
  requireCohort(result.users);

  const { design } = result.analysis;
  const { sampleRatio } = resultsOf(design, assessWhole(design, trial));
  const hidden = trial.entrants.users.some((user) => !shown.has(user));
  return {
    ...screenResults(result, { ...result, sampleRatio }, isFiltered),
    hidden,
    isFiltered,
    usersInSeveralVariants: trial.entrants.inSeveral.length,
    async decision() {
      const whole = await result.decision();
      const part = hidden ? await readDecision(reader, trial, shown) : whole;
      return whole && part && (screenDecision(whole, part) as Decision);
    },
  };
}

export async function publicWeeks({ reader }: PublicView, whole: PublicReadout): Promise<Segment[]> {
  // A block's first entrant can be the only one in it who has finished a week.
  if (whole.isFiltered) throw forbidden("ask for the weeks of a filtered readout");
  return (await effectByWeek(reader, whole.analysis)).map((week) => screenResults(week, whole, false));
}

export async function publicBreakdown(
  view: PublicView,
  whole: PublicReadout,
  { by }: { by: Breakdown },
): Promise<Segment[]> {
  const keys = (await readUserBlocks(view.reader)).usersShowing(await traitsOfGrouping(view, by));
  const segments = await breakDown(view.reader, whole.analysis, { ...by, keys });
  // An empty list would read as no data.
  if (segments.length === 0) throw hiddenAnswer();
  return segments.map((segment) => screenResults(segment, whole, true));
}

/** `isSubset` marks results about selected users, which could be subtracted from the results about everyone. */
function screenResults<Some extends Results>(
  results: Some,
  { analysis, sampleRatio }: Readout,
  isSubset: boolean,
): Some {
  const strays = sampleRatio.variants.filter(({ users }) => isTooFew(users)).map(({ variant }) => variant);
  const isShown = ({ variant }: { variant: string }): boolean => !strays.includes(variant);
  const screen = (result: MetricResult): Screened<MetricResult> => {
    const { name, usersLeftOut, variants, comparisons } = result;
    const isUniversal =
      usersLeftOut === 0 &&
      analysis.metrics.some((metric) => metric.name === name && UNIVERSAL.includes(metric.kind));
    if (variants.some(({ users }) => isTooFew(users)) || (isSubset && !isUniversal))
      return { ...result, usersLeftOut: null, variants: [], comparisons: [], hidden: true };
    if (strays.length === 0) return result;
    return {
      ...result,
      variants: variants.filter(isShown),
      comparisons: comparisons.filter(isShown),
      hidden: true,
    };
  };
  return { ...results, sampleRatio, metrics: results.metrics.map(screen) };
}

const HIDDEN_REASON = `The figures behind this decision are hidden, as they could reveal under ${FEWEST_USERS} users. An analyst key shows them.`;

/** The decision is always that on all users. It comes with the shown users' figures only if those lead to it too. */
function screenDecision(whole: Decision, part: Decision): Screened<Decision> {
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
