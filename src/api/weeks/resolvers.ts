import { Arg, Args, ArgsType, Ctx, FieldResolver, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { LARGEST_PAGE, type Connection } from "../../metrics/catalog/paging.js";
import { listUserWeeks } from "../../metrics/weeks/list-weeks.js";
import { mondayOf } from "../../metrics/weeks/surface.js";
import { countsOf, loveOf, normalized, type UserWeek as Week } from "../../metrics/weeks/user-week.js";
import { within } from "../../runtime/reprise-error.js";
import type { Signal } from "../../store/events/signals.js";
import { saveSurveys, validSurvey } from "../../store/events/surveys.js";
import { UsersArg, type UserFilter } from "../catalog/filters.js";
import { Track, User } from "../catalog/types.js";
import { PageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { Optional } from "../fields.js";
import { WriteReport } from "../ingest/types.js";
import { LARGEST_BATCH, validBatch } from "../ingest/valid-batch.js";
import { Day } from "../scalars.js";
import { SurfaceArg } from "./arguments.js";
import {
  NormalizedMetric,
  SignalCounts,
  SignalEnum,
  SurveyInput,
  TrackLove,
  UserWeek,
  UserWeekConnection,
  WeekTrack,
} from "./types.js";

@ArgsType()
class UserWeeksArgs extends PageArgs {
  @Optional(() => Day, "Any day of the first week. Left out, there is no limit.")
  from?: Date | null;

  @Optional(() => Day, "Any day of the last week. Left out, there is no limit.")
  to?: Date | null;
}

@Resolver()
export class WeeksResolver {
  @Query(() => UserWeekConnection, { description: "User-weeks, by user id and then oldest first." })
  userWeeks(
    @SurfaceArg surface: string | null,
    @UsersArg users: UserFilter | null,
    @Args(() => UserWeeksArgs) { from, to, first, after }: UserWeeksArgs,
    @Ctx() { reader }: Context,
  ): Promise<Connection<Week>> {
    return listUserWeeks(reader, { surface, users, from, to, first, after });
  }

  @Mutation(() => WriteReport, { description: "Stores survey responses, all or none." })
  recordSurveys(
    @Arg("responses", () => [SurveyInput], { description: `At most ${LARGEST_BATCH}.` })
    responses: SurveyInput[],
    @Ctx() context: Context,
  ): Promise<WriteReport> {
    const rows = validBatch(
      "responses",
      responses,
      ({ userId, week, surface = null, question = null, score }) =>
        validSurvey({ userId, week: week.getTime(), surface, question, score }),
    );
    return context.mutate((store) => store.write((writer) => saveSurveys(writer, rows)));
  }
}

@Resolver(() => User)
export class UserWeeksResolver {
  @FieldResolver(() => [UserWeek], {
    description: "The user's latest weeks, oldest first. Idle weeks are not listed.",
  })
  async weeks(
    @Root() { key }: { key: number },
    @SurfaceArg surface: string | null,
    @Arg("last", () => Int, { defaultValue: 12, description: `How many, up to ${LARGEST_PAGE}.` })
    last: number,
    @Ctx() { loaders }: Context,
  ): Promise<Week[]> {
    within("last", last, 0, LARGEST_PAGE);
    const weeks = await loaders.weeks(key, surface);
    return weeks.slice(Math.max(0, weeks.length - last));
  }
}

@Resolver(() => UserWeek)
export class UserWeekResolver {
  @FieldResolver(() => User, { description: "Whose week it is." })
  user(@Root() { user }: Week, @Ctx() { loaders }: Context): Promise<User> {
    return loaders.user(user);
  }

  @FieldResolver(() => Day, { description: "Its Monday." })
  week(@Root() { week }: Week): string {
    return mondayOf(week);
  }

  @FieldResolver(() => Boolean, {
    description:
      "Whether the log covers all of it. An incomplete week is not scored, and enters no baseline.",
  })
  complete(@Root() { record, week }: Week): boolean {
    return record.isComplete(week);
  }

  @FieldResolver(() => SignalCounts, { description: "Its signals." })
  counts(@Root() week: Week): SignalCounts {
    return countsOf(week);
  }

  @FieldResolver(() => NormalizedMetric, { description: "One signal against the user's own habit." })
  normalized(
    @Root() week: Week,
    @Arg("signal", () => SignalEnum, { description: "Which." }) signal: Signal,
  ): NormalizedMetric {
    return normalized(week, signal);
  }

  @FieldResolver(() => TrackLove, { description: "How much its best track, and all its tracks, were loved." })
  trackLove(@Root() week: Week): TrackLove & { week: Week } {
    return { ...loveOf(week), week };
  }

  @FieldResolver(() => [WeekTrack], { description: "Its tracks, most loved first and then by id." })
  async tracks(
    @Root() week: Week,
    @Arg("first", () => Int, { defaultValue: 50, description: `How many, up to ${LARGEST_PAGE}.` })
    first: number,
    @Ctx() { loaders }: Context,
  ): Promise<WeekTrack[]> {
    return (await loaders.weekTracks(week)).slice(0, within("first", first, 0, LARGEST_PAGE));
  }
}

@Resolver(() => TrackLove)
export class TrackLoveResolver {
  @FieldResolver(() => Track, {
    nullable: true,
    description: "The most loved track; of several, the lowest id. Null if `max` is 0.",
  })
  async topTrack(@Root() { week }: { week: Week }, @Ctx() { loaders }: Context): Promise<Track | null> {
    return (await loaders.topTracks(week)).at(0)?.track ?? null;
  }
}
