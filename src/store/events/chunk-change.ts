import { listRemovedTracks } from "../catalog/listed-tracks.js";
import type { Writer } from "../db/writer.js";
import { type Match, sliceAround } from "./beside-stored.js";
import type { ChangeCounts } from "./change-counts.js";
import { type Edit, RESTORE } from "./edits.js";
import { deleteEntries, NewEntries } from "./entry-columns.js";
import { type Entry, LIVE } from "./event.js";
import type { LooseKeys } from "./loose-keys.js";
import { entriesToSetAside, type Overlap } from "./overlap/overlap.js";
import { wholeOf } from "./read-rows.js";
import type { SourceTally } from "./sources/source-tally.js";
import type { Versions } from "./versions.js";

/** What a write does, and where it keeps count. */
export interface Change {
  edit: Edit;
  overlap: Overlap;
  /** The users who are lesser before or after the write. All their entries are read, to count what gives way. */
  lesserUsers: ReadonlySet<number>;
  counts: ChangeCounts;
  sources: SourceTally;
  /** Is told of each entry that is removed. */
  looseKeys?: LooseKeys;
}

/** The entries that one chunk of a write adds or removes. */
export class ChunkChange {
  private readonly added = new NewEntries();
  private readonly removed: Entry[] = [];
  /** The removed entries that were their event's last with that track. */
  private readonly lastOfTrack: Entry[] = [];

  constructor(
    private readonly writer: Writer,
    private readonly change: Change,
  ) {}

  /** Takes the events of one user. Users must come in order of key. */
  plan(matches: Match[]): void {
    const { edit, overlap, counts } = this.change;
    const stored = matches.map((match) => match.stored);
    const wasSetAside = entriesToSetAside(overlap, stored);
    const picked = matches.map((match) =>
      match.given.length === 0 ? match.given : edit.pick(match, wasSetAside),
    );
    const remaining =
      edit.action === "add" ? this.add(this.addOlder(matches, picked), picked) : this.remove(stored, picked);
    const isSetAside = entriesToSetAside(overlap, remaining);

    matches.forEach(({ given }, at) => {
      const before = { versions: stored[at], setAside: wasSetAside };
      const after = { versions: remaining[at], setAside: isSetAside };
      if (edit.action === "add" && given.length > 0) counts.countAdded(before, after, given[0].source);
      else if (picked[at].length > 0) counts.countRemoved(before, after);
      else if (overlap.kinds.size > 0) counts.countOther(before, after);
    });
  }

  /** Queues its statements at once, in order. */
  async save(): Promise<void> {
    const { writer } = this;
    await Promise.all([
      this.added.save(writer),
      deleteEntries(writer, this.removed),
      listRemovedTracks(writer, this.lastOfTrack),
    ]);
  }

  /**
   * Adds the entries that `pickOlder` chooses, with negative revisions below every stored one that was read. Returns
   * each event's versions, these included.
   */
  private addOlder(matches: Match[], picked: Versions[]): Versions[] {
    const { edit, sources } = this.change;
    const stored = matches.map((match) => match.stored);
    if (!edit.pickOlder) return stored;
    let lowest = stored.reduce((least, versions) => Math.min(least, versions.at(0)?.revision ?? 0), 0);
    for (const [event, match] of matches.entries()) {
      const older = edit.pickOlder(match, picked[event]);
      if (older.length === 0) continue;
      for (const entry of older.toReversed()) {
        entry.revision = --lowest;
        this.added.add(entry);
        sources.count(entry.source, 1);
      }
      stored[event] = older.concat(match.stored);
      this.note(stored[event], older.length);
    }
    return stored;
  }

  /**
   * Gives each new entry the next revision of its time and of its event. So two live writes of one event that do not
   * see each other take the same key, and one of them starts over.
   */
  private add(stored: Versions[], picked: Versions[]): Versions[] {
    const nextAt = new Map<number, number>();
    for (const versions of stored)
      for (const { at, revision } of versions) nextAt.set(at, Math.max(revision + 1, nextAt.get(at) ?? 0));

    const [added, superseded]: Entry[][] = [[], []];
    const remaining = stored.map((versions, event) => {
      if (picked[event].length === 0) return versions;
      let next = versions.length === 0 ? 0 : versions[versions.length - 1].revision + 1;
      for (const entry of picked[event]) {
        entry.revision = this.revisionFrom(Math.max(next, nextAt.get(entry.at) ?? 0), entry);
        nextAt.set(entry.at, (next = entry.revision + 1));
        added.push(entry);
      }
      if (versions.length === 0) return picked[event];
      superseded.push(versions[versions.length - 1]);
      return versions.concat(picked[event]);
    });

    // In the order of the table's key, which fills its pages and keeps writers from deadlocking.
    for (const entry of added.sort((a, b) => a.at - b.at || a.revision - b.revision)) {
      this.added.add(entry);
      this.change.sources.count(entry.source, 1);
    }
    this.note(added.concat(superseded), added.length);
    return remaining;
  }

  /** Live entries take even revisions, or odd ones in a restore, so that no live write waits for a restore's keys. */
  private revisionFrom(least: number, { source }: Entry): number {
    if (source !== LIVE) return least;
    const remainder = this.change.edit === RESTORE ? 1 : 0;
    return least % 2 === remainder ? least : least + 1;
  }

  private remove(stored: Versions[], picked: Versions[]): Versions[] {
    const remaining = stored.map((versions, event) => {
      const kept = versions.filter((entry) => !picked[event].includes(entry));
      for (const entry of picked[event]) {
        this.removed.push(entry);
        this.change.sources.count(entry.source, -1);
        this.change.looseKeys?.add(entry);
        if (!kept.some(({ track }) => track === entry.track)) this.lastOfTrack.push(entry);
      }
      return kept;
    });
    this.note(stored.filter((_, event) => picked[event].length > 0).flat(), 0);
    return remaining;
  }

  /** Tells readers that the events at the times of these entries may have changed. */
  private note(entries: readonly Entry[], rowsAdded: number): void {
    if (entries.length === 0) return;
    const { user } = entries[0];
    const { from, to } = this.change.lesserUsers.has(user) ? wholeOf(user) : sliceAround(entries);
    this.writer.changes.noteEvents(user, from, to, rowsAdded);
  }
}
