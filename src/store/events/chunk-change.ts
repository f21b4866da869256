import { listRemovedTracks } from "../listed-tracks.js";
import type { Overlap } from "../overlap/overlap.js";
import { RollupUpdate } from "../rollups/rollup-update.js";
import { SourceTally } from "../sources/source-tally.js";
import type { Writer } from "../writer.js";
import { EntryUpdate } from "./entry-update.js";
import {
  compareEntries,
  compareEvents,
  distinctEvents,
  type Entry,
  eventsThatCount,
  type StoredEvent,
} from "./event.js";
import { lesserKindOf, type Outcome } from "./outcome.js";
import { partition } from "./partition.js";
import type { Pair } from "./read-events.js";

/** What a change did to one pair. */
interface Recount {
  /** The events that began to count, and those that ceased to. */
  entered: StoredEvent[];
  left: StoredEvent[];
  /** The entries that give way now, in order. */
  setAside: Entry[];
}

/**
 * What one chunk of a write does to entries, rollups and totals. Each method takes a pair's stored entries in
 * order, and pairs must come by user, then by track.
 */
export class ChunkChange {
  private readonly entries = new EntryUpdate();
  private readonly sources = new SourceTally();
  private readonly rollups: RollupUpdate;
  private readonly pairsRemovedFrom: Pair[] = [];

  constructor(
    private readonly writer: Writer,
    private readonly overlap: Overlap,
    private readonly outcome: Outcome,
    /** Users whose keys are above this have no entries yet. */
    newest: number,
  ) {
    this.rollups = new RollupUpdate(newest, writer.activeDays);
  }

  add(stored: Entry[], given: Entry[]): void {
    const [, added] = partition(given, stored, compareEntries);
    const { entered, left, setAside } = this.recount(given[0], eventsThatCount(stored), stored, added);
    for (const entry of added) this.sources.count(entry.source, 1);

    const [own, others] = partition(entered, given, compareEvents);
    this.outcome.changed += own.length;
    for (const event of distinctEvents(partition(setAside, given, compareEntries)[0]))
      this.outcome.setAside[lesserKindOf(event)]++;
    this.countOthers(others, partition(left, given, compareEvents)[1]);
  }

  remove(stored: Entry[], given: Entry[]): void {
    const [removed, kept] = partition(stored, given, compareEntries);
    if (removed.length === 0) return;
    const { entered, left } = this.recount(given[0], eventsThatCount(stored), kept, []);
    for (const entry of removed) {
      this.entries.delete(entry);
      this.sources.count(entry.source, -1);
    }
    this.pairsRemovedFrom.push(given[0]);

    const [held, gone] = partition(distinctEvents(removed), kept, compareEvents);
    this.outcome.changed += gone.length;
    this.outcome.heldElsewhere += held.length;
    this.countOthers(entered, partition(left, gone, compareEvents)[1]);
  }

  /** Removes the given events from every source that holds them. */
  purge(stored: Entry[], given: Entry[]): void {
    this.remove(stored, partition(stored, given, compareEvents)[0]);
  }

  /** Adds and removes nothing, but decides again which entries give way. */
  reconsider(stored: Entry[]): void {
    const { entered, left } = this.recount(stored[0], eventsThatCount(stored), stored, []);
    this.countOthers(entered, left);
  }

  /** Reads what else the rollups need. The last pair must have been given. */
  finish(): Promise<void> {
    return this.rollups.finish(this.writer);
  }

  /** Queues its statements at once, in order. */
  async save(): Promise<void> {
    const { writer } = this;
    await Promise.all([
      this.entries.save(writer),
      this.rollups.save(writer),
      this.sources.save(writer),
      listRemovedTracks(writer, this.pairsRemovedFrom),
    ]);
  }

  /** Puts each kept or added entry in its table, and brings the rollups and totals up to date. */
  private recount(pair: Pair, before: StoredEvent[], kept: Entry[], added: Entry[]): Recount {
    const all = kept.length === 0 ? added : [...kept, ...added].sort(compareEntries);
    const setAside = this.overlap.entriesToSetAside(all);
    this.entries.place(kept, setAside);
    for (const entry of added) {
      entry.isSetAside = setAside.size > 0 && setAside.has(entry);
      this.entries.insert(entry);
    }

    const counting = eventsThatCount(all);
    const [, entered] = partition(counting, before, compareEvents);
    const [, left] = partition(before, counting, compareEvents);
    if (entered.length + left.length > 0) {
      this.rollups.recompute(pair, before, counting);
      for (const { at } of entered) this.writer.changes.noteEvents(pair.user, at, at, 1);
      for (const { at } of left) this.writer.changes.noteEvents(pair.user, at, at, 0);
      for (const event of entered) this.writer.tally.count(event, 1);
      for (const event of left) this.writer.tally.count(event, -1);
    }
    return { entered, left, setAside: setAside.size === 0 ? [] : all.filter(({ isSetAside }) => isSetAside) };
  }

  private countOthers(cameBack: StoredEvent[], gaveWay: StoredEvent[]): void {
    for (const event of cameBack) this.outcome.cameBack[lesserKindOf(event)]++;
    for (const event of gaveWay) this.outcome.cameBack[lesserKindOf(event)]--;
  }
}
