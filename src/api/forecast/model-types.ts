import { Float, Int } from "type-graphql";
import { Hidden, Required } from "../fields.js";
import { AggregateType, Policy } from "../policy.js";
import { DateTime, SafeInt } from "../scalars.js";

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
