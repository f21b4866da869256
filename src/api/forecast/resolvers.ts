import { Arg, Ctx, FieldResolver, Float, ID, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { comingPlaysOfEach, MOST_COMING_PLAYS } from "../../metrics/forecast/coming-plays.js";
import { DEFAULT_FORECAST, fitForecast, LARGEST_SAMPLE } from "../../metrics/forecast/fit-forecast.js";
import { LONGEST_REST_DAYS, type Forecast } from "../../metrics/forecast/forecast.js";
import { FORECASTS } from "../../metrics/forecast/model.js";
import {
  FEWEST_LISTENS,
  LONGEST_LIST,
  readRotations,
  SPACING_HOURS,
} from "../../metrics/forecast/rotation.js";
import { wearOut } from "../../metrics/forecast/wear-out.js";
import { SAMPLE_SIZES } from "../../metrics/play-log/read-timed-log.js";
import { screenHoldout, screenWearOut } from "../../privacy/models.js";
import { firstArg, SeedArg, VersionArg } from "../arguments.js";
import { trackById } from "../catalog/resolvers.js";
import { Track, User } from "../catalog/types.js";
import type { Context } from "../context.js";
import { FIT, pageSize, SCAN } from "../costs.js";
import { batched, batchedBy } from "../loaders.js";
import { Policy, screened } from "../policy.js";
import { ComingPlay, ForecastModel, InterestForecast, RestEffect, TrackWearOut } from "./types.js";

const LISTED = `Tracks with ${FEWEST_LISTENS} listens or more and a \`chance\` above 0.5`;

const loadRotation = batched(readRotations);
const loadComingPlays = batchedBy((_, forecasts: readonly Forecast[], first: number) =>
  comingPlaysOfEach(forecasts, first),
);
const loadWearOut = batched(wearOut);

@Resolver(() => User)
class ForecastResolver {
  @Policy({ access: "aggregates", publicly: screened(screenHoldout) })
  @Query(() => ForecastModel, {
    description: "The stored interest forecast. An error if none has been fitted.",
  })
  forecastModel(@VersionArg version: number | null, @Ctx() { reader }: Context): Promise<ForecastModel> {
    return FORECASTS.require(reader, null, version);
  }

  @Policy({ access: "admin", cost: { each: FIT } })
  @Mutation(() => ForecastModel, { description: "Fits and scores the interest forecast, as a new version." })
  fitForecast(
    @Arg("mostPlays", () => Int, {
      defaultValue: DEFAULT_FORECAST.mostPlays,
      description: `Users are drawn at random until they have this many plays: ${SAMPLE_SIZES.least} to ${LARGEST_SAMPLE}.`,
    })
    mostPlays: number,
    @SeedArg seed: number,
    @Ctx() context: Context,
  ): Promise<ForecastModel> {
    return context.mutate((store) => fitForecast(store, { mostPlays, seed }));
  }

  @Policy({ access: "individuals", cost: { each: 200, once: 2000 } })
  @FieldResolver(() => InterestForecast, {
    nullable: true,
    description:
      "The user's coming interest in a track. Null if they have never played it; an error without a model.",
  })
  async forecast(
    @Root() { key }: { key: number },
    @Arg("track", () => ID, { description: "The track's id." }) track: string,
    @Arg("spacingHours", () => Float, {
      nullable: true,
      description: `The hours between coming plays: ${SPACING_HOURS.least} to ${SPACING_HOURS.most}. Left out, the history's own mean.`,
    })
    spacingHours: number | null,
    @Ctx() context: Context,
  ): Promise<InterestForecast | null> {
    return (await loadRotation(context, key)).forecast(track, spacingHours);
  }

  @Policy({ access: "individuals", rows: pageSize, cost: { each: 500, once: 2000 } })
  @FieldResolver(() => [InterestForecast], {
    description: `${LISTED} that were played in the log's last 28 days and are losing interest, by most \`wear\`.`,
  })
  async wearingOut(
    @Root() { key }: { key: number },
    @firstArg(LONGEST_LIST) first: number,
    @Ctx() context: Context,
  ): Promise<InterestForecast[]> {
    return (await loadRotation(context, key)).wearingOut(first);
  }

  @Policy({ access: "individuals", rows: pageSize, cost: { each: 500, once: 2000 } })
  @FieldResolver(() => [InterestForecast], {
    description: `${LISTED} that have rested through the log's last 28 days, by highest \`chance\`.`,
  })
  async readyToReturn(
    @Root() { key }: { key: number },
    @firstArg(LONGEST_LIST) first: number,
    @Ctx() context: Context,
  ): Promise<InterestForecast[]> {
    return (await loadRotation(context, key)).readyToReturn(first);
  }
}

@Resolver(() => InterestForecast)
class InterestForecastResolver {
  @Policy({ access: "individuals" })
  @FieldResolver(() => Track, { description: "The track." })
  track(@Root() { trackId }: Forecast, @Ctx() context: Context): Promise<Track | null> {
    return trackById(context, trackId);
  }

  @Policy({ access: "individuals" })
  @FieldResolver(() => ForecastModel, { description: "The model that made this forecast." })
  model(@Root() forecast: Forecast): ForecastModel {
    return forecast.model;
  }

  @Policy({ access: "individuals", rows: pageSize, cost: { each: (scope) => 20 * pageSize(scope) } })
  @FieldResolver(() => [ComingPlay], { description: "The next plays, `spacingHours` apart." })
  comingPlays(
    @Root() forecast: Forecast,
    @firstArg(MOST_COMING_PLAYS) first: number,
    @Ctx() context: Context,
  ): Promise<ComingPlay[]> {
    return loadComingPlays(context, forecast, first);
  }

  @Policy({ access: "individuals" })
  @FieldResolver(() => RestEffect, { description: "The effect of putting off the next play." })
  rest(
    @Root() forecast: Forecast,
    @Arg("days", () => Float, {
      defaultValue: 14,
      description: `By how many days: 0 to ${LONGEST_REST_DAYS}.`,
    })
    days: number,
  ): RestEffect {
    return forecast.rest(days);
  }
}

@Resolver(() => Track)
class TrackWearOutResolver {
  @Policy({ access: "aggregates", cost: { each: 5000, once: SCAN }, publicly: screened(screenWearOut) })
  @FieldResolver(() => TrackWearOut, {
    nullable: true,
    description:
      "The share of active listeners who are past their peak. Null, with an error, without a forecast model.",
  })
  wearOut(@Root() { key }: { key: number }, @Ctx() context: Context): Promise<TrackWearOut> {
    return loadWearOut(context, key);
  }
}

export const FORECAST = [ForecastResolver, InterestForecastResolver, TrackWearOutResolver] as const;
