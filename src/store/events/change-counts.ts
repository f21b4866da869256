import { areAlike, type Entry, NOT_GIVEN, type StoredEvent } from "./event.js";
import { entriesToSetAside, type Overlap } from "./overlap/overlap.js";
import { eventThatCounts, latestOf, type Versions } from "./versions.js";

/** A count for each kind of play that can give way to a fuller source. */
interface ByLesserKind {
  account: number;
  scrobble: number;
}

/** One event's entries at some moment, and all the entries of its user that give way at that moment. */
interface EventState {
  versions: Versions;
  setAside: ReadonlySet<Entry>;
}

/** What a change did, in distinct events. */
export class ChangeCounts {
  /** How many of the given events are different now, or began to count in an addition, or went in a removal. */
  changed = 0;
  /** How many of the events given to a removal are unchanged, since another source still holds them. */
  heldElsewhere = 0;
  /** How many of the events given to an addition do not count, since a fuller source has their play. */
  readonly setAside: ByLesserKind = { account: 0, scrobble: 0 };
  /** How many of the events that were not given came back, less how many gave way. */
  readonly cameBack: ByLesserKind = { account: 0, scrobble: 0 };

  /** Counts an event that was given to an addition, by `source`. */
  countAdded(before: EventState, after: EventState, source: number): void {
    const [was, is] = [counting(before), counting(after)];
    if (is && !(was && areAlike(was, is))) this.changed++;
    else if (after.versions.some((entry) => entry.source === source && after.setAside.has(entry)))
      this.setAside[lesserKindOf(after.versions[0])]++;
  }

  /** Counts an event that has lost entries. */
  countRemoved(before: EventState, after: EventState): void {
    if (after.versions.length > 0 && areAlike(latestOf(before.versions), latestOf(after.versions))) {
      this.heldElsewhere++;
      this.countOther(before, after);
    } else this.changed++;
  }

  /** Counts an event whose entries are as they were. */
  countOther(before: EventState, after: EventState): void {
    const [was, is] = [counting(before), counting(after)];
    if (is && !was) this.cameBack[lesserKindOf(is)]++;
    if (was && !is) this.cameBack[lesserKindOf(was)]--;
  }

  /** Counts what a change of spans did to all the events of one user. */
  countCoverage(events: readonly Versions[], before: Overlap, after: Overlap): void {
    const [was, is] = [entriesToSetAside(before, events), entriesToSetAside(after, events)];
    for (const versions of events) this.countOther({ versions, setAside: was }, { versions, setAside: is });
  }
}

function counting({ versions, setAside }: EventState): StoredEvent | undefined {
  return eventThatCounts(versions, setAside);
}

/** For an event that can give way: an account play has a duration, and a scrobble has none. */
function lesserKindOf({ msPlayed }: StoredEvent): keyof ByLesserKind {
  return msPlayed === NOT_GIVEN ? "scrobble" : "account";
}
