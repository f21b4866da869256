import { Args, ArgsType, Ctx, FieldResolver, ID, Int, ObjectType, Resolver, Root } from "type-graphql";
import { LARGEST_PAGE } from "../../metrics/catalog/paging.js";
import type { PlaysQuestion } from "../../metrics/catalog/plays.js";
import type { User as StoredUser } from "../../store/catalog/user.js";
import type { Context } from "../context.js";
import { Optional, Required } from "../fields.js";
import { DateTime, Json } from "../scalars.js";
import { User } from "./types.js";

@ObjectType({ description: "One play of a history." })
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

@ObjectType({ description: "A stretch of time in which a user's age and attributes stayed the same." })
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

@Resolver(() => User)
export class UserResolver {
  @FieldResolver(() => [AttributePeriod], {
    description: "The user's age and attributes over time, oldest first. One period if they never changed.",
  })
  attributeHistory(@Root() user: StoredUser, @Ctx() { loaders }: Context): Promise<AttributePeriod[]> {
    return loaders.attributeHistory(user);
  }

  @FieldResolver(() => [Play], {
    description:
      "The user's history with a track, as stored and oldest first: any curve can be checked against it.",
  })
  plays(
    @Root() user: StoredUser,
    @Args(() => PlaysArgs) { track, first, after }: PlaysArgs,
    @Ctx() { loaders }: Context,
  ): Promise<Play[]> {
    return loaders.plays(user.key, { track, first, after });
  }
}
