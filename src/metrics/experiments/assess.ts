import { isDeepStrictEqual } from "node:util";
import type { Metric } from "../definitions/metric.js";
import type { Design } from "./design.js";
import type { Observations } from "./estimate.js";
import { compareVariants, contrastsOf, giveVerdicts, type Judged } from "./judge.js";
import { checkValidity, isValid, withInherited, type Enrolment, type ValidityCheck } from "./validity.js";

/** Comparisons with their verdicts, and the checks that those depend on. */
export interface Assessment {
  judged: Judged;
  validity: ValidityCheck[];
}

/** Compares the variants on each metric, checks that they are comparable, and gives the verdicts. */
export function assess(
  design: Design,
  enrolment: Enrolment,
  metrics: Metric[],
  observed: Observations[],
  primary?: Metric,
  inherited: ValidityCheck[] = [],
): Assessment {
  const judged = compareVariants(design, enrolment.variantOf, metrics, observed);
  const validity = withInherited(checkValidity(design, enrolment, judged), inherited);
  const invalid = !isValid(validity);
  giveVerdicts(design, contrastsOf(judged), invalid);
  // The primary metric was named in advance, so what else is asked for does not count against it.
  for (const { metric, contrasts } of judged.metrics) {
    if (isDeepStrictEqual(metric, primary)) giveVerdicts(design, contrasts, invalid);
  }
  return { judged, validity };
}
