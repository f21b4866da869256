import type { KeySet } from "../../../runtime/collections/key-set.js";
import type { Reader } from "../../../store/db/reader.js";
import { analyse } from "../analysis.js";
import { compareVariants } from "../judge.js";
import { guardrailsOf, primaryOf, withObjectives } from "../objectives.js";
import { observe } from "../observe.js";
import { amendmentsOf, type Trial } from "../trial.js";
import { decide, type Decision } from "./decide.js";
import { metricsToWatch } from "./deterioration.js";

/**
 * The decision takes none of a readout's options, or one could try options until it came out as wished. With `keys`,
 * it is the decision that those users alone would lead to.
 */
export async function readDecision(reader: Reader, trial: Trial, keys?: KeySet): Promise<Decision | null> {
  const { experiment, timed, running, filterWarning, filterIsLopsided } = trial;
  const { definition } = experiment;
  const primary = primaryOf(definition);
  if (!definition || !primary) return null;
  const guardrails = guardrailsOf(definition);
  const metrics = withObjectives(definition, []);
  const analysis = await analyse(reader, trial, metrics, { cuped: true, users: { keys } });
  const { design, judged, validity, measurement, enrolment } = analysis;

  const toWatch = timed ? metricsToWatch(guardrails, definition.surface) : [];
  // A cap would hide a loss among the heaviest users.
  const observed = await observe(reader, { ...measurement, capPercentile: null }, toWatch);
  const decision = decide({
    design,
    judged,
    validity,
    stage: !timed ? "untimed" : running ? "running" : "ended",
    primary,
    guardrails,
    watched: compareVariants(design, enrolment.variantOf, toWatch, observed).metrics,
    amendments: amendmentsOf(experiment),
    filterIsLopsided,
  });
  // An attribute that nobody has holds nothing back: where no bot has been flagged yet, it is rightly absent.
  return filterWarning ? { ...decision, reason: `${decision.reason} ${filterWarning}` } : decision;
}
