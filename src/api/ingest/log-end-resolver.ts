import { Arg, Ctx, Mutation, Resolver } from "type-graphql";
import { declareEnd } from "../../store/events/declare-end.js";
import type { Context } from "../context.js";
import { DateTime } from "../scalars.js";

@Resolver()
export class LogEndResolver {
  @Mutation(() => DateTime, {
    nullable: true,
    description:
      "Says that the log is whole up to a time, and not after it. That is the log's end until another is declared. Returns `at`.",
  })
  async declareLogEnd(
    @Arg("at", () => DateTime, {
      nullable: true,
      description: "At most a day from now. Null or left out, the end is inferred from the events again.",
    })
    at: Date | null | undefined,
    @Ctx() context: Context,
  ): Promise<Date | null> {
    await context.mutate((store) => store.write((writer) => declareEnd(writer, at?.getTime() ?? null)));
    return at ?? null;
  }
}
