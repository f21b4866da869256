import { Float, Int } from "type-graphql";
import { WEAR_PLAYS } from "../../metrics/forecast/forecast.js";
import type { InterestStage } from "../../metrics/forecast/track-interest.js";
import { enumOf, Hidden, Optional, Required } from "../fields.js";
import { AggregateType, IndividualType, Policy } from "../policy.js";
import { DateTime, SafeInt } from "../scalars.js";

const StageEnum = enumOf<InterestStage>("InterestStage", "Where a history stands on its curve of interest.", {
  BEFORE_PEAK: "The peak is at the next play or later, or there is none.",
  PAST_PEAK: "The play at the peak has happened.",
});

@IndividualType("A play that has not happened yet.")
export class ComingPlay {
  @Required(() => Int, "Its number in the history.")
  exposure!: number;

  @Required(() => DateTime, "When it would begin.")
  at!: Date;

  @Required(() => Float, "The chance of a listen, over the ways that the plays before it may turn out.")
  chance!: number;
}

@IndividualType("The next play, put off. It is what followed such gaps in the log, not a tested cause.")
export class RestEffect {
  @Required(() => Float, "The chance of a listen after the rest.")
  chance!: number;

  @Required(() => Float, "That chance less the one without a rest.")
  change!: number;
}

@IndividualType(
  "One user's coming interest in one track. The next play is one spacing after their last, or at the log's end if that is later.",
)
export class InterestForecast {
  @Required(() => Int, "The plays so far.")
  exposures!: number;

  @Required(() => Int, "The listens among them.")
  listens!: number;

  @Required(() => DateTime, "When the last play began.")
  lastPlayedAt!: Date;

  @Required(() => Float, "The hours between coming plays.")
  spacingHours!: number;

  @Required(() => Float, "At the next play: the sum over past listens of (hours since + 24)^-0.5.")
  familiarity!: number;

  @Required(() => Float, "The chance that the next play is a listen.")
  chance!: number;

  @Optional(
    () => Int,
    "The exposure at which interest in this track turns from rising to falling, at this spacing. 2 if it only falls, and null if it hardly falls at all.",
  )
  peakExposure!: number | null;

  @Required(() => StageEnum, "Whether that peak has passed. See `wear` for how much it matters.")
  stage!: InterestStage;

  @Required(
    () => Float,
    `How much repetition alone takes from \`chance\` over the next ${WEAR_PLAYS} plays. Negative while interest rises.`,
  )
  wear!: number;
}

@AggregateType("Where a track's active listeners stand, each at their own pace.")
export class TrackWearOut {
  @Optional(
    () => SafeInt,
    "Users who have listened to it, and played it in the log's last 28 days. Null if it is hidden.",
  )
  activeListeners!: number | null;

  @Optional(() => SafeInt, "Those who are past their peak. Null if it is hidden.")
  pastPeak!: number | null;

  @Optional(() => Float, "pastPeak / activeListeners. Null without active listeners.")
  share!: number | null;

  @Hidden("its figures are null.")
  hidden?: boolean;
}

@AggregateType("The held-out plays whose forecast fell in one tenth of the range from 0 to 1.")
class ForecastBin {
  @Required(() => Float, "Their mean forecast.")
  predicted!: number;

  @Required(() => Float, "The share that were listens.")
  observed!: number;

  @Required(() => SafeInt, "Their number.")
  plays!: number;
}

@AggregateType("The log losses of three simple forecasts on the same held-out plays.")
class ForecastBaselines {
  @Required(() => Float, "One listen rate for every play.")
  overallRate!: number;

  @Required(() => Float, "The listen rate at the play's exposure, over all histories.")
  exposureCurve!: number;

  @Required(() => Float, "The history's own listen rate so far, drawn towards the overall rate.")
  historyRate!: number;
}

@AggregateType("How a fit to the first 85% of the plays did on the repeat plays after them.")
class ForecastHoldout {
  @Required(() => DateTime, "When the held-out part begins.")
  from!: string;

  @Required(() => SafeInt, "Its repeat plays, each predicted from what came before it.")
  plays!: number;

  @Required(() => Float, "The mean negative log likelihood, in nats. Lower is better.")
  logLoss!: number;

  @Required(() => ForecastBaselines, "What to compare it with.")
  baselines!: ForecastBaselines;

  @Required(
    () => Float,
    "The share by which `logLoss` is below the best baseline's. Negative if it is above.",
  )
  improvement!: number;

  @Policy({ rows: 10 })
  @Required(() => [ForecastBin], "Forecasts beside what happened, from low to high. Empty bins are left out.")
  calibration!: ForecastBin[];

  @Hidden("some bins of `calibration` are left out.")
  hidden?: boolean;
}

@AggregateType("A stored model of the chance that a repeat play is a listen.")
export class ForecastModel {
  @Required(() => Int, "From 1.")
  version!: number;

  @Required(() => DateTime, "When it was fitted.")
  fittedAt!: Date;

  @Required(() => SafeInt, "The users that it was fitted on.")
  users!: number;

  @Required(() => SafeInt, "Their repeat plays.")
  plays!: number;

  @Required(
    () => Int,
    "The exposure up to which a peak is looked for. It covers 99% of the training plays, or is 200.",
  )
  horizon!: number;

  @Required(() => ForecastHoldout, "How far to trust it.")
  holdout!: ForecastHoldout;
}
