import { Args, ArgsType, Ctx, FieldResolver, ID, Int, Resolver, Root } from "type-graphql";
import { attributeHistories } from "../../metrics/catalog/attribute-histories.js";
import { LARGEST_PAGE } from "../../metrics/catalog/paging.js";
import { playsOfUsers, type PlaysQuestion } from "../../metrics/catalog/plays.js";
import type { User as StoredUser } from "../../store/catalog/user.js";
import type { Context } from "../context.js";
import { boundedCount, STATEMENT } from "../costs.js";
import { Optional, Required } from "../fields.js";
import { batched, batchedBy } from "../loaders.js";
import { IndividualType, Policy } from "../policy.js";
import { DateTime, Json } from "../scalars.js";
import { User } from "./types.js";

@IndividualType("One play of a history.")
class Play {
  @Required(() => Int, "Its number in the history, from 1.")
  exposure!: number;

  @Required(() => DateTime, "When it began.")
  timestamp!: Date;

  @Optional(() => Int, "Milliseconds played. Null if only a flag was given.")
  msPlayed!: number | null;

  @Required(() => Boolean, "True for a listen, false for a skip.")
  listened!: boolean;

  @Optional(() => String, "Where it was played. Null if it was not given.")
  context!: string | null;

  @Required(() => String, "Pass it as `after` for the plays that follow this one.")
  cursor!: () => string;
}

@IndividualType("A stretch of time in which a user's age and attributes stayed the same.")
class AttributePeriod {
  @Optional(() => DateTime, "When it began. Null for the first, which has no beginning.")
  since!: Date | null;

  @Optional(() => DateTime, "When the next began. Null for the last.")
  until!: Date | null;

  @Optional(() => Int, "In years. Null if the user had none.")
  age!: number | null;

  @Required(() => Json, "All the attributes that the user had, as an object of texts.")
  attributes!: Record<string, string>;
}

@ArgsType()
class PlaysArgs implements PlaysQuestion {
  @Required(() => ID, "The track's id.")
  track!: string;

  @Optional(
    () => Int,
    `How many to return, up to ${LARGEST_PAGE}; fewer means that the history has ended. Left out, all of them, and an error if they are over ${LARGEST_PAGE}.`,
  )
  first?: number | null;

  @Optional(
    () => String,
    "The `cursor` of the last play of the previous page. Left out, the history starts at its first play.",
  )
  after?: string | null;
}

const loadAttributeHistory = batched(attributeHistories);
const loadPlays = batchedBy(playsOfUsers);

@Resolver(() => User)
export class UserResolver {
  @Policy({ access: "individuals", rows: 2, cost: { each: 20, once: STATEMENT } })
  @FieldResolver(() => [AttributePeriod], {
    description: "The user's age and attributes over time, oldest first. One period if they never changed.",
  })
  attributeHistory(@Root() user: StoredUser, @Ctx() context: Context): Promise<AttributePeriod[]> {
    return loadAttributeHistory(context, user);
  }

  @Policy({
    access: "individuals",
    rows: ({ first }) => boundedCount(first, 100),
    cost: { each: 300, once: STATEMENT },
  })
  @FieldResolver(() => [Play], {
    description:
      "The user's history with a track, as stored and oldest first: any curve can be checked against it.",
  })
  plays(
    @Root() user: StoredUser,
    @Args(() => PlaysArgs) { track, first, after }: PlaysArgs,
    @Ctx() context: Context,
  ): Promise<Play[]> {
    return loadPlays(context, user.key, { track, first, after });
  }
}
