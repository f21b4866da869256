import { Float, ID, InputType, Int, ObjectType } from "type-graphql";
import { LONGEST_LABEL } from "../../runtime/validation.js";
import { LONGEST_PROPERTY, MOST_PROPERTIES } from "../../store/events/valid-event.js";
import { enumOf, Optional, Required } from "../fields.js";
import { Policy } from "../policy.js";
import { DateTime, Day, Json, type JsonValue } from "../scalars.js";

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
  description:
    "One thing that a user did. Without an `id`, two events that are equal in all but their properties are one event.",
})
export class EventInput {
  @Optional(
    () => ID,
    "Your own id for it. A later event of the same user with this id replaces it, which is how to correct one.",
  )
  id?: string | null;
  @Required(() => ID, "The user's id. An unknown user is created.") userId!: string;
  @Optional(
    () => ID,
    "The track's id. An unknown track is created. Only an event with a `name` of your own may have none.",
  )
  trackId?: string | null;
  @Required(() => DateTime, "When it began, kept to the millisecond: from 1970 to a day from now.")
  timestamp!: Date;
  @Required(() => EventKindType, "What the user did, unless `name` is given.", "PLAY") kind!: EventKind;
  @Optional(
    () => String,
    `What the user did, in place of \`kind\`: any name of up to ${LONGEST_LABEL} characters, such as purchase. A kind may be ` +
      'spelled in any way, so "Playlist Add" is playlist_add. Any other name is kept as it is written, and is in no signal.',
  )
  name?: string | null;
  @Optional(
    () => Int,
    "Milliseconds played; 30,000 or more is a listen. A play needs this or `listened`. No other event keeps either.",
  )
  msPlayed?: number | null;
  @Optional(
    () => Boolean,
    "Whether a play was a listen. Where it is given, it decides instead of `msPlayed`.",
  )
  listened?: boolean | null;
  @Optional(() => String, "Where it happened, such as discover_weekly. Left out, it is on no surface.")
  context?: string | null;
  @Optional(() => Float, "A number that goes with it, such as a price, within ±1e100.") value?: number | null;
  @Optional(
    () => Json,
    `An object of up to ${MOST_PROPERTIES} names and values, such as {"platform": "ios"}. Values are stored as text, of up to ` +
      `${LONGEST_PROPERTY} characters; an empty or null one is left out. Sending the event again sets those that it then has.`,
  )
  properties?: JsonValue;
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
  @Optional(() => Json, ATTRIBUTES) attributes?: JsonValue;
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
  @Optional(() => Json, ATTRIBUTES) attributes?: JsonValue;
}

@ObjectType({ description: "What became of a batch. The three counts add up to its size." })
export class WriteReport {
  @Policy({ access: "anyone" })
  @Required(() => Int, "Rows that changed the store.")
  stored!: number;
  @Policy({ access: "anyone" })
  @Required(() => Int, "Rows that were there already, or came twice.")
  duplicates!: number;
  @Policy({ access: "anyone" })
  @Required(
    () => Int,
    "Rows left out because their user was erased: those dated before the erasure, and undated ones until a later event starts a new user.",
  )
  erased!: number;
}
