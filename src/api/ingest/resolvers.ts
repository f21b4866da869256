import { Arg, Ctx, ID, Mutation, Resolver } from "type-graphql";
import { validId } from "../../runtime/validation.js";
import { upsertTracks, upsertUsers } from "../../store/catalog/upsert-catalog.js";
import { eraseUser } from "../../store/erasure/erase-user.js";
import { declareEnd } from "../../store/events/declare-end.js";
import { recordEvents } from "../../store/events/record-events.js";
import type { Context } from "../context.js";
import { Policy } from "../policy.js";
import { DateTime } from "../scalars.js";
import { LARGEST_BATCH, toEvent, toTrack, toUser, validBatch } from "./to-rows.js";
import { EventInput, TrackInput, UserInput, WriteReport } from "./types.js";

const BATCH = `At most ${LARGEST_BATCH}. One invalid item refuses them all.`;

@Resolver()
class IngestResolver {
  @Policy({ access: "ingest" })
  @Mutation(() => WriteReport, {
    description:
      "Stores events, all or none, in any order and however late. They are on disk when the answer comes; " +
      "if none comes, send them again, as a repeated event is stored once.",
  })
  recordEvents(
    @Arg("events", () => [EventInput], { description: BATCH }) events: EventInput[],
    @Ctx() context: Context,
  ): Promise<WriteReport> {
    const rows = validBatch("events", events, toEvent);
    return context.mutate((store) => recordEvents(store, rows));
  }

  @Policy({ access: "ingest" })
  @Mutation(() => WriteReport, { description: "Creates users, or updates the fields that are given." })
  upsertUsers(
    @Arg("users", () => [UserInput], { description: BATCH }) users: UserInput[],
    @Ctx() context: Context,
  ): Promise<WriteReport> {
    const rows = validBatch("users", users, toUser);
    return context.mutate((store) => store.write((writer) => upsertUsers(writer, rows)));
  }

  @Policy({ access: "ingest" })
  @Mutation(() => WriteReport, { description: "Creates tracks, or updates the fields that are given." })
  async upsertTracks(
    @Arg("tracks", () => [TrackInput], { description: BATCH }) tracks: TrackInput[],
    @Ctx() context: Context,
  ): Promise<WriteReport> {
    const rows = validBatch("tracks", tracks, toTrack);
    const report = await context.mutate((store) => store.write((writer) => upsertTracks(writer, rows)));
    return { ...report, erased: 0 };
  }

  @Policy({ access: "admin" })
  @Mutation(() => Boolean, {
    description:
      "Removes a user, and all that is stored about them, from every later answer, along with the tracks and " +
      "contexts that only their rows created. What is dated before the erasure is left out if it is sent again, even " +
      "for an id that is not there yet. Returns whether they existed.",
  })
  eraseUser(
    @Arg("id", () => ID, { description: "The user's id." }) id: string,
    @Ctx() context: Context,
  ): Promise<boolean> {
    return context.mutate((store) => store.write((writer) => eraseUser(writer, validId("id", id))));
  }

  @Policy({ access: "ingest" })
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

export const INGEST = [IngestResolver] as const;
