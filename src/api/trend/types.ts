import { Float, ObjectType } from "type-graphql";
import { Hidden, Optional } from "../fields.js";
import { Interval } from "../interval.js";
import { SafeInt } from "../scalars.js";
import { SeriesWeek } from "../weeks/types.js";

@ObjectType({ description: "A metric in one week." })
export class TrendPoint extends SeriesWeek {
  @Optional(
    () => SafeInt,
    "The users in the mean: those who used the surface in this week or the 28 days before it, and have a value. Null if it is hidden.",
  )
  users!: number | null;

  @Optional(() => SafeInt, "The users with any signal in this week. Null if it is hidden.")
  activeUsers!: number | null;

  @Optional(() => Float, "Null if no user has a value.")
  mean!: number | null;

  @Optional(() => Interval, "Student's. Null under two users.")
  interval!: Interval | null;

  @Hidden("its figures are null.")
  hidden?: boolean;
}
