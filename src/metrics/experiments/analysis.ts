import { selectUsers, type Maybe, type UserFilter } from "../../store/filters.js";
import type { Reader } from "../../store/reader.js";
import { within } from "../../store/reprise-error.js";
import type { Metric } from "../trend/metric.js";
import { definedSurface, findSurface } from "../weeks/surface.js";
import { assess, type Assessment } from "./assess.js";
import { Cohort } from "./cohort.js";
import { designOf, type Design } from "./design.js";
import type { Observations } from "./estimate.js";
import { observe, type Measurement } from "./observe.js";
import { primaryOf } from "./objectives.js";
import type { Trial } from "./trial.js";
import type { Enrolment } from "./validity.js";

/** What a question puts in place of the definition. */
export interface AnalysisOptions {
  surface?: Maybe<string>;
  users?: Maybe<UserFilter>;
  cuped: boolean;
  capPercentile?: Maybe<number>;
}

/** An experiment's users measured and compared. Its weeks and breakdowns start from this. */
export interface Analysis extends Assessment {
  design: Design;
  measurement: Measurement;
  enrolment: Enrolment;
  metrics: Metric[];
  observed: Observations[];
}

export async function analyse(
  reader: Reader,
  trial: Trial,
  metrics: Metric[],
  options: AnalysisOptions,
): Promise<Analysis> {
  const { key, name, definition } = trial.experiment;
  const design = designOf(trial, reader.minimumUsers);
  const defined = definition?.surface ?? null;
  const asked = options.surface ?? defined;
  const surface = await (asked === defined ? definedSurface : findSurface)(reader, asked);
  const { users, ...enrolment } = await enrol(reader, trial, options.users);
  reader.requireCohort(users.length);

  const cap = options.capPercentile ?? definition?.capPercentile ?? null;
  const measurement = {
    surface,
    cohort: new Cohort(users, enrolment.assignedAt, definition?.endsAt ?? Infinity),
    cuped: options.cuped,
    capPercentile: cap === null ? null : within("capPercentile", cap, 50, 100),
    experiment: { key, name, definition, timed: trial.timed },
  };
  const observed = await observe(reader, measurement, metrics);
  // On another surface, a metric of the same name is not the one that was named in advance.
  const named = primaryOf(definition)?.metric;
  const primary =
    named?.wholeLog || named?.kind === "outcome" || surface.name === defined ? named : undefined;
  const assessment = assess(design, enrolment, metrics, observed, primary);
  return { design, measurement, enrolment, metrics, observed, ...assessment };
}

/** The entrants who pass the filter. */
async function enrol(
  reader: Reader,
  { entrants, variants }: Trial,
  filter: Maybe<UserFilter>,
): Promise<Enrolment & { users: Int32Array }> {
  const wanted = await selectUsers(reader, filter);
  const positions = entrants.variants.map((name) => variants.indexOf(name));
  const { users, assignedAt, inSeveral } = entrants;
  const variantOf = entrants.variantOf.map((variant) => positions[variant]);
  if (wanted === null) return { users, variantOf, assignedAt, inSeveral: inSeveral.length };
  const keep = (_: number, index: number): boolean => wanted.has(users[index]);
  return {
    users: users.filter(keep),
    variantOf: variantOf.filter(keep),
    assignedAt: assignedAt.filter(keep),
    inSeveral: inSeveral.filter((user) => wanted.has(user)).length,
  };
}
