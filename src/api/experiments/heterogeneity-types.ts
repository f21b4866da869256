import { Float } from "type-graphql";
import {
  FEWEST_USERS_A_PART,
  type EffectScale,
  type HeterogeneityVerdict,
} from "../../metrics/experiments/heterogeneity.js";
import { USUAL } from "../costs.js";
import { enumOf, Optional, Required } from "../fields.js";
import { IndividualType, Policy } from "../policy.js";

export const EffectScaleEnum = enumOf<EffectScale>(
  "EffectScale",
  "What it means for parts to have one effect.",
  {
    LIFT: "The same share of each part's own control mean.",
    DIFFERENCE:
      "The same amount. Parts with different baselines then differ even under one and the same lift.",
  },
);

const VerdictEnum = enumOf<HeterogeneityVerdict>(
  "HeterogeneityVerdict",
  "What the test shows, after correction.",
  {
    DIFFERS: "The effect is not the same in all of `parts`. The breakdown's intervals show where.",
    INCONCLUSIVE: "No difference is shown, which does not mean that there is none.",
    INVALID: "The readout or one of `parts` fails a check of validity.",
  },
);

const TOO_FEW = "Null with under two `parts`.";

@IndividualType("Whether one variant's effect on one metric differs between the parts of a breakdown.")
export class Heterogeneity {
  @Required(() => String, "The metric's name.")
  metric!: string;

  @Required(() => String, "The variant's name.")
  variant!: string;

  @Required(
    () => EffectScaleEnum,
    "What is tested: as asked, but `DIFFERENCE` for a normalized metric, a mean below 0, or a control mean of 0.",
  )
  scale!: EffectScale;

  @Policy({ rows: USUAL.groups })
  @Required(() => [String], "The labels of the parts that are compared.")
  parts!: string[];

  @Policy({ rows: USUAL.groups })
  @Required(
    () => [String],
    `The labels of the others: on a side, under ${FEWEST_USERS_A_PART} users have a value or a ratio's denominator, or the values vary on neither side.`,
  )
  partsLeftOut!: string[];

  @Optional(
    () => Float,
    `Chi-squared on one degree fewer than there are \`parts\`, if they have one effect. ${TOO_FEW}`,
  )
  q!: number | null;

  @Optional(() => Float, `Valid for one look at a time chosen in advance, uncorrected. ${TOO_FEW}`)
  pValue!: number | null;

  @Optional(() => Float, `Valid however often one looks, uncorrected. ${TOO_FEW}`)
  sequentialPValue!: number | null;

  @Optional(
    () => Float,
    `What the verdict goes by: the p of the test in force, or for differences always the sequential one, after Holm's correction for all metrics and variants. ${TOO_FEW}`,
  )
  adjustedPValue!: number | null;

  @Required(() => VerdictEnum, "The conclusion.")
  verdict!: HeterogeneityVerdict;
}
