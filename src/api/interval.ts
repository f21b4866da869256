import { Float } from "type-graphql";
import { Required } from "./fields.js";
import { AggregateType } from "./policy.js";

@AggregateType("A 95% interval.")
export class Interval {
  @Required(() => Float, "Its lower end.")
  lower!: number;

  @Required(() => Float, "Its upper end.")
  upper!: number;
}
