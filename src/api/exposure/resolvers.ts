import { Arg, Args, ArgsType, Ctx, FieldResolver, Query, Resolver, Root } from "type-graphql";
import { exposureCurve } from "../../metrics/exposure/curve.js";
import { groupedCurves, type CurveOrder, curveOfEach } from "../../metrics/exposure/grouped-curves.js";
import { selectHistories, type CurveQuestion } from "../../metrics/exposure/selection.js";
import { publicCurve, publicCurveOfEach, publicCurves } from "../../privacy/curves.js";
import { TracksArg, UsersArg, type TrackFilter, type UserFilter } from "../catalog/filters.js";
import { trackByKey } from "../catalog/resolvers.js";
import { Track, User } from "../catalog/types.js";
import { PageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { pageSize } from "../costs.js";
import { Optional, Required } from "../fields.js";
import { batchedBy } from "../loaders.js";
import { Policy, asked, type PublicCall } from "../policy.js";
import { curveCost, groupsCost } from "./costs.js";
import { CurveOrderEnum, ExposureRange, Grouping } from "./inputs.js";
import { ExposureCurve, GroupedCurve } from "./types.js";

const RangeArg = Arg("range", () => ExposureRange, {
  nullable: true,
  description: "Left out, exposures 2 to 40 of the histories with 40 plays or more.",
});

@ArgsType()
class GroupArgs extends PageArgs {
  @Required(() => Grouping, "How to group.")
  by!: Grouping;

  @Optional(() => CurveOrderEnum, "Left out, age bands come in age order and other groups by `HISTORIES`.")
  orderBy?: CurveOrder | null;
}

const loadUserCurve = batchedBy(async (reader, users, question: CurveQuestion) =>
  curveOfEach(reader, "users", users, await selectHistories(reader, question)),
);
const loadTrackCurve = batchedBy(async (reader, tracks, question: CurveQuestion) =>
  curveOfEach(reader, "tracks", tracks, await selectHistories(reader, question)),
);
const loadPublicCurve = batchedBy((reader, tracks, [attributes, question]: [string[], CurveQuestion]) =>
  publicCurveOfEach({ reader, attributes }, tracks, question),
);

@Resolver()
class CurveResolver {
  @Policy({ access: "aggregates", cost: curveCost(), publicly: asked(publicCurve) })
  @Query(() => ExposureCurve, { description: "When tracks wear out: one curve over all selected histories." })
  async exposureCurve(
    @UsersArg users: UserFilter | null,
    @TracksArg tracks: TrackFilter | null,
    @RangeArg range: ExposureRange | null,
    @Ctx() { reader }: Context,
  ): Promise<ExposureCurve> {
    return exposureCurve(reader, await selectHistories(reader, { users, tracks, range }));
  }

  @Policy({ access: "aggregates", rows: pageSize, cost: { each: groupsCost }, publicly: asked(publicCurves) })
  @Query(() => [GroupedCurve], {
    description: "A curve for each age band, or for each other group that has a counted history.",
  })
  async exposureCurves(
    @Args(() => GroupArgs) args: GroupArgs,
    @UsersArg users: UserFilter | null,
    @TracksArg tracks: TrackFilter | null,
    @RangeArg range: ExposureRange | null,
    @Ctx() { reader }: Context,
  ): Promise<GroupedCurve[]> {
    return groupedCurves(reader, await selectHistories(reader, { users, tracks, range }), args.by, args);
  }
}

@Resolver(() => GroupedCurve)
class GroupedCurveResolver {
  @Policy({ access: "aggregates" })
  @FieldResolver(() => Track, { nullable: true, description: "Null unless the groups are tracks." })
  track(@Root() { trackKey }: { trackKey?: number }, @Ctx() context: Context): Promise<Track> | null {
    return trackKey === undefined ? null : trackByKey(context, trackKey);
  }
}

@Resolver(() => User)
class UserCurveResolver {
  @Policy({ access: "individuals", cost: curveCost() })
  @FieldResolver(() => ExposureCurve, { description: "The curve of this user's histories." })
  exposureCurve(
    @Root() { key }: { key: number },
    @TracksArg tracks: TrackFilter | null,
    @RangeArg range: ExposureRange | null,
    @Ctx() context: Context,
  ): Promise<ExposureCurve> {
    return loadUserCurve(context, key, { tracks, range });
  }
}

@Resolver(() => Track)
class TrackCurveResolver {
  @Policy({
    access: "aggregates",
    cost: curveCost(),
    publicly: ({ view, context, source, args }: PublicCall<{ key: number }, CurveQuestion>) =>
      loadPublicCurve(context, source.key, [view.attributes, args]),
  })
  @FieldResolver(() => ExposureCurve, { description: "The curve of this track's histories." })
  exposureCurve(
    @Root() { key }: { key: number },
    @UsersArg users: UserFilter | null,
    @RangeArg range: ExposureRange | null,
    @Ctx() context: Context,
  ): Promise<ExposureCurve> {
    return loadTrackCurve(context, key, { users, range });
  }
}

export const EXPOSURE = [CurveResolver, GroupedCurveResolver, UserCurveResolver, TrackCurveResolver] as const;
