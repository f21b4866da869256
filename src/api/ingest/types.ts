import { Float, ID, InputType, Int, ObjectType } from "type-graphql";
import { enumOf, Optional, Required } from "../fields.js";
import { DateTime, Day, Json } from "../scalars.js";

const KEPT = "Left out, it keeps its value; null clears it.";
const ATTRIBUTES =
  'An object of names and values, such as {"country": "FR"}. Values are stored as text. ' +
  "Null removes an attribute, and those that are not named stay.";

type EventKind = "PLAY" | "SAVE" | "PLAYLIST_ADD" | "ARTIST_VIEW" | "ALBUM_VIEW";

const EventKindType = enumOf<EventKind>("EventKind", "What a user did with a track.", {
  PLAY: "Played it, for however long. Every play is an exposure.",
  SAVE: "Saved it to their library.",
  PLAYLIST_ADD: "Added it to a playlist.",
  ARTIST_VIEW: "Opened its artist's page.",
  ALBUM_VIEW: "Opened its album's page.",
});

@InputType({
  description: "One thing that a user did. Two events that are equal in every field are one event.",
})
export class EventInput {
  @Required(() => ID, "The user's id. An unknown user is created.") userId!: string;
  @Required(() => ID, "The track's id. An unknown track is created.") trackId!: string;
  @Required(() => DateTime, "When it began, kept to the millisecond: from 1970 to a day from now.")
  timestamp!: Date;
  @Required(() => EventKindType, "What the user did.", "PLAY") kind!: EventKind;
  @Optional(() => Int, "Milliseconds played; 30,000 or more is a listen. A play needs this or `listened`.")
  msPlayed?: number | null;
  @Optional(
    () => Boolean,
    "Whether a play was a listen. Where it is given, it decides instead of `msPlayed`.",
  )
  listened?: boolean | null;
  @Optional(() => String, "Where it happened, such as discover_weekly. Left out, it is on no surface.")
  context?: string | null;
}

@InputType({ description: "A user to create or update." })
export class UserInput {
  @Required(() => ID, "The id that the user's events carry.") id!: string;
  @Optional(
    () => DateTime,
    "From when the given fields hold, up to a day from now. They hold until a row of a later time changes them, in whatever " +
      "order rows are sent. Left out, they hold for all time, in place of any dated values.",
  )
  since?: Date | null;
  @Optional(() => Int, `In years. ${KEPT}`) age?: number | null;
  @Optional(() => Json, ATTRIBUTES) attributes?: unknown;
}

@InputType({ description: "A track to create or update." })
export class TrackInput {
  @Required(() => ID, "The id that the track's events carry.") id!: string;
  @Optional(() => String, `Its title. ${KEPT}`) title?: string | null;
  @Optional(() => String, `Its artist. ${KEPT}`) artist?: string | null;
  @Optional(() => String, `Its album. ${KEPT}`) album?: string | null;
  @Optional(() => String, `Its genre. ${KEPT}`) genre?: string | null;
  @Optional(() => Day, `When it was released. ${KEPT}`) releaseDate?: Date | null;
  @Optional(() => Float, `How acoustic it is, from 0 to 1. ${KEPT}`) acousticness?: number | null;
  @Optional(() => Float, `How well it suits dancing, from 0 to 1. ${KEPT}`) danceability?: number | null;
  @Optional(() => Float, `How intense it is, from 0 to 1. ${KEPT}`) energy?: number | null;
  @Optional(() => Float, `How cheerful it is, from 0 to 1. ${KEPT}`) valence?: number | null;
  @Optional(() => Json, ATTRIBUTES) attributes?: unknown;
}

@ObjectType({ description: "What became of a batch. The three counts add up to its size." })
export class WriteReport {
  @Required(() => Int, "Rows that changed the store.") stored!: number;
  @Required(() => Int, "Rows that were there already, or came twice.") duplicates!: number;
  @Required(
    () => Int,
    "Rows left out because their user was erased: those dated before the erasure, and undated ones until a later event starts a new user.",
  )
  erased!: number;
}
