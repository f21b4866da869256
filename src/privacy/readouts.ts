import type { Decision } from "../metrics/experiments/decision/decide.js";
import { readDecision } from "../metrics/experiments/decision/read-decision.js";
import { readout, type Readout } from "../metrics/experiments/readout.js";
import type { MetricResult, Results } from "../metrics/experiments/results.js";
import { breakDown, type Breakdown, type Segment } from "../metrics/experiments/segments.js";
import type { Trial } from "../metrics/experiments/trial.js";
import { traitOfExperiment, traitsOfFilter, traitsOfGrouping } from "./asked-traits.js";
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

const HIDDEN_REASON = `The figures behind this decision are hidden, as they could reveal under ${FEWEST_USERS} users. An analyst key shows them.`;

/** Over the entrants whose variant the key may see. Its checks of validity and its decision are those of all. */
export async function publicReadout(
  view: PublicView,
  trial: Trial,
  options: Parameters<typeof readout>[2],
): Promise<Readout> {
  const { reader } = view;
  const { name, definition } = trial.experiment;
  // Two caps differ by the values of the few users between them.
  if (typeof options.capPercentile === "number") throw forbidden("choose a cap");
  await requirePublicSurface(reader, options.surface);
  if (definition?.surface && !(await isPublicContext(reader, definition.surface))) throw hiddenAnswer();
  const variant = await traitOfExperiment(view, "name", name);
  const blocks = await readUserBlocks(reader);
  const keys = blocks.usersShowing([variant, ...(await traitsOfFilter(view, options.users))]);
  const result = await readout(reader, trial, { ...options, users: { ...options.users, keys } });
  requireCohort(result.users);
  return {
    ...screenResults(result),
    usersInSeveralVariants: trial.entrants.inSeveral.length,
    async decision() {
      const shown = blocks.usersShowing([variant]);
      const whole = await result.decision();
      const isWhole = trial.entrants.users.every((user) => shown.has(user));
      const part = isWhole ? whole : await readDecision(reader, trial, shown);
      return whole && part && (screenDecision(whole, part) as Decision);
    },
  };
}

export async function publicBreakdown(
  view: PublicView,
  { analysis }: Readout,
  by: Breakdown,
): Promise<Segment[]> {
  const keys = (await readUserBlocks(view.reader)).usersShowing(await traitsOfGrouping(view, by));
  const segments = await breakDown(view.reader, analysis, { ...by, keys });
  // An empty list would read as no data.
  if (segments.length === 0) throw hiddenAnswer();
  return segments.map(screenResults);
}

export function screenResults<Some extends Results>(results: Some): Some {
  const screen = (result: MetricResult): Screened<MetricResult> =>
    result.variants.some(({ users }) => isTooFew(users))
      ? { ...result, variants: [], comparisons: [], hidden: true }
      : result;
  return { ...results, metrics: results.metrics.map(screen) };
}

/** The decision on all users, explained by the figures of those shown if they lead to the same. */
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
