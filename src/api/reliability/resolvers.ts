import { Args, ArgsType, Ctx, Float, Int, Query, Resolver } from "type-graphql";
import { DEFAULT_GRID, type GridShape } from "../../metrics/reliability/grid.js";
import { HIGHEST_PLAY_COUNT, PRIORS, reliability } from "../../metrics/reliability/reliability.js";
import { publicReliability } from "../../privacy/reliability.js";
import { TracksArg, UsersArg, type TrackFilter, type UserFilter } from "../catalog/filters.js";
import type { Context } from "../context.js";
import { SCAN } from "../costs.js";
import { Required } from "../fields.js";
import { Policy, asked } from "../policy.js";
import { Reliability } from "./types.js";

@ArgsType()
class GridArgs implements GridShape {
  @Required(
    () => Int,
    "Gap bins in each tenfold step from 100 to 10^8 seconds: 1, 2, 4, 5, 10 or 20.",
    DEFAULT_GRID.binsPerDecade,
  )
  binsPerDecade!: number;

  @Required(
    () => Int,
    `The top play count, which holds all above it: 1 to ${HIGHEST_PLAY_COUNT}.`,
    DEFAULT_GRID.maxPlayCount,
  )
  maxPlayCount!: number;

  @Required(
    () => Float,
    `The listens, and the skips, that a cell starts with: ${PRIORS.least} to ${PRIORS.most}.`,
    DEFAULT_GRID.prior,
  )
  prior!: number;
}

@Resolver()
class ReliabilityResolver {
  @Policy({ access: "aggregates", cost: { each: 2 * SCAN }, publicly: asked(publicReliability) })
  @Query(() => Reliability, {
    description: "Which feedback to trust: the chance of a listen, and its certainty, by play count and gap.",
  })
  reliability(
    @UsersArg users: UserFilter | null,
    @TracksArg tracks: TrackFilter | null,
    @Args(() => GridArgs) shape: GridArgs,
    @Ctx() { reader }: Context,
  ): Promise<Reliability> {
    return reliability(reader, { users, tracks }, shape);
  }
}

export const RELIABILITY = [ReliabilityResolver] as const;
