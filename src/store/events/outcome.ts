import { NOT_GIVEN, type StoredEvent } from "./event.js";

/** A count for each kind of play that can give way to a fuller source. */
export interface ByLesserKind {
  account: number;
  scrobble: number;
}

/** What a change did, in distinct events. */
export class Outcome {
  /** Of the events given: those that count now and did not before or, after a removal, those that no source holds any more. */
  changed = 0;
  /** Of the events given to a removal: those that another source still holds. */
  heldElsewhere = 0;
  /** Of the events given to an addition: those that do not count, since a fuller source has their play. */
  readonly setAside: ByLesserKind = { account: 0, scrobble: 0 };
  /** Of other events: how many came back, less how many gave way. */
  readonly cameBack: ByLesserKind = { account: 0, scrobble: 0 };
}

/** For an event that can give way: an account play has a duration, and a scrobble has none. */
export function lesserKindOf({ msPlayed }: StoredEvent): keyof ByLesserKind {
  return msPlayed === NOT_GIVEN ? "scrobble" : "account";
}
