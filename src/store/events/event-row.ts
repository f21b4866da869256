import { NO_CONTEXT, NO_ID, NO_TRACK, NOT_GIVEN, type Property, type StoredEvent } from "./event.js";

/** Text by name, such as a platform. Properties are not part of an event's identity. */
export type Properties = Record<string, string>;

export interface EventRow {
  userId: string;
  /** Never null for one of `KNOWN_NAMES`. */
  trackId: string | null;
  /** When it began, in whole milliseconds since 1970. */
  timestamp: number;
  /** As `eventName` spells it. */
  name: string;
  msPlayed: number | null;
  listened: boolean | null;
  context: string | null;
  /** A number that goes with the event, such as a price. */
  value?: number | null;
  /** The sender's own id for it. A later event of the same user with this id replaces it. */
  id?: string | null;
  properties?: Properties;
}

/** What the keys in some events stand for. */
export interface EventIds {
  user: (key: number) => string;
  track: (key: number) => string;
  context: (key: number) => string;
  name: (key: number) => string;
  property: (property: Property) => [name: string, value: string];
}

/** An event as it was given. */
export function eventRow(event: StoredEvent, ids: EventIds): Required<EventRow> {
  return {
    userId: ids.user(event.user),
    trackId: event.track === NO_TRACK ? null : ids.track(event.track),
    timestamp: event.at,
    name: ids.name(event.name),
    msPlayed: event.msPlayed === NOT_GIVEN ? null : event.msPlayed,
    listened: event.listened === NOT_GIVEN ? null : event.listened === 1,
    context: event.context === NO_CONTEXT ? null : ids.context(event.context),
    value: Number.isNaN(event.value) ? null : event.value,
    id: event.id === NO_ID ? null : event.id,
    properties: Object.fromEntries(event.properties.map(ids.property)),
  };
}
