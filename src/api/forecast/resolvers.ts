import { Arg, Ctx, FieldResolver, Float, ID, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { MOST_COMING_PLAYS } from "../../metrics/forecast/coming-plays.js";
import { DEFAULT_FORECAST, fitForecast, LARGEST_SAMPLE } from "../../metrics/forecast/fit-forecast.js";
import { LONGEST_REST_DAYS, type Forecast } from "../../metrics/forecast/forecast.js";
import { FORECASTS } from "../../metrics/forecast/model.js";
import { FEWEST_LISTENS, LONGEST_LIST, SPACING_HOURS } from "../../metrics/forecast/rotation.js";
import { SAMPLE_SIZES } from "../../metrics/play-log/read-timed-log.js";
import { Track, User } from "../catalog/types.js";
import type { Context } from "../context.js";
import { firstArg } from "../first-arg.js";
import { SeedArg, VersionArg } from "../weeks/arguments.js";
import { ForecastModel } from "./model-types.js";
import { ComingPlay, InterestForecast, RestEffect, TrackWearOut } from "./types.js";

const LISTED = `Tracks with ${FEWEST_LISTENS} listens or more and a \`chance\` above 0.5`;

@Resolver()
export class ForecastModelResolver {
  @Query(() => ForecastModel, {
    description: "The stored interest forecast. An error if none has been fitted.",
  })
  forecastModel(@VersionArg version: number | null, @Ctx() { reader }: Context): Promise<ForecastModel> {
    return FORECASTS.require(reader, null, version);
  }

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
}

@Resolver(() => User)
export class UserForecastResolver {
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
    @Ctx() { loaders }: Context,
  ): Promise<InterestForecast | null> {
    return (await loaders.rotation(key)).forecast(track, spacingHours);
  }

  @FieldResolver(() => [InterestForecast], {
    description: `${LISTED} that were played in the log's last 28 days and are losing interest, by most \`wear\`.`,
  })
  async wearingOut(
    @Root() { key }: { key: number },
    @firstArg(LONGEST_LIST) first: number,
    @Ctx() { loaders }: Context,
  ): Promise<InterestForecast[]> {
    return (await loaders.rotation(key)).wearingOut(first);
  }

  @FieldResolver(() => [InterestForecast], {
    description: `${LISTED} that have rested through the log's last 28 days, by highest \`chance\`.`,
  })
  async readyToReturn(
    @Root() { key }: { key: number },
    @firstArg(LONGEST_LIST) first: number,
    @Ctx() { loaders }: Context,
  ): Promise<InterestForecast[]> {
    return (await loaders.rotation(key)).readyToReturn(first);
  }
}

@Resolver(() => InterestForecast)
export class InterestForecastResolver {
  @FieldResolver(() => Track, { description: "The track." })
  track(@Root() { trackId }: Forecast, @Ctx() { loaders }: Context): Promise<Track | null> {
    return loaders.trackById(trackId);
  }

  @FieldResolver(() => ForecastModel, { description: "The model that made this forecast." })
  model(@Root() forecast: Forecast): ForecastModel {
    return forecast.model;
  }

  @FieldResolver(() => [ComingPlay], { description: "The next plays, `spacingHours` apart." })
  comingPlays(
    @Root() forecast: Forecast,
    @firstArg(MOST_COMING_PLAYS) first: number,
    @Ctx() { loaders }: Context,
  ): Promise<ComingPlay[]> {
    return loaders.comingPlays(forecast, first);
  }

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
export class TrackWearOutResolver {
  @FieldResolver(() => TrackWearOut, {
    nullable: true,
    description:
      "The share of active listeners who are past their peak. Null, with an error, without a forecast model.",
  })
  wearOut(@Root() { key }: { key: number }, @Ctx() { loaders }: Context): Promise<TrackWearOut> {
    return loaders.wearOut(key);
  }
}
