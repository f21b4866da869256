import { weekOf } from "../calendar.js";
import { CopyRows } from "../copy-rows.js";
import type { ActiveDayTally } from "../events/active-days.js";
import { PLAY, type StoredEvent } from "../events/event.js";
import type { Pair } from "../events/read-events.js";
import type { Transaction } from "../transaction.js";
import { packGaps } from "./gaps.js";
import { packHistory } from "./histories.js";
import { countedEvents, WHOLE_LOG, type CountedEvent } from "./signals.js";
import { packCounted, packTotals } from "./user-weeks.js";
import { deleteWeeks, readWeeks, type WeekKey } from "./week-rows.js";

interface ChangedWeek extends WeekKey {
  /** The tracks whose events in this week are replaced, and the events that replace them, both by track. */
  tracks: number[];
  events: CountedEvent[];
}

/**
 * The rollup rows that one chunk of a write replaces. A track's part in them is always recomputed from
 * all of its events, so late, repeated and unordered events are no special case.
 */
export class RollupUpdate {
  private readonly histories = new CopyRows("histories", 4);
  private readonly weeks = new CopyRows("user_weeks", 5);
  private readonly staleHistories: Pair[] = [];
  private readonly staleWeeks: ChangedWeek[] = [];
  private readonly weeksToMerge: ChangedWeek[] = [];
  private readonly weeksOfUser = new Map<number, ChangedWeek>();
  private user = 0;

  constructor(
    /** Users whose keys are above this have no rollup rows yet. */
    private readonly newest: number,
    private readonly activeDays: ActiveDayTally,
  ) {}

  /** Takes a pair's events before and after the write. Pairs must come by user, then by track. */
  recompute(pair: Pair, before: StoredEvent[], after: StoredEvent[]): void {
    if (pair.user !== this.user) this.endUser();
    this.user = pair.user;

    const plays = after.filter(({ kind }) => kind === PLAY);
    if (before.length > 0) this.staleHistories.push(pair);
    if (plays.length > 0) {
      this.histories
        .row()
        .integer(pair.user)
        .integer(pair.track)
        .words(packHistory(plays))
        .words(packGaps(plays));
    }

    const counted = countedEvents(after);
    if (before.length === 0) {
      for (const event of counted) this.changedWeek(event).events.push(event);
      return;
    }
    for (const event of differences(countedEvents(before), counted)) this.changedWeek(event);
    for (const event of counted) {
      const week = this.weeksOfUser.get(weekKey(event));
      if (week?.tracks.at(-1) === pair.track) week.events.push(event);
    }
  }

  /** Joins each changed week with what other tracks already have in it. */
  async finish(transaction: Transaction): Promise<void> {
    this.endUser();
    const stored = await readWeeks(transaction, this.weeksToMerge);
    this.weeksToMerge.forEach((changed, index) => {
      if (stored[index].length > 0) {
        const replaced = new Set(changed.tracks);
        const kept = stored[index].filter(({ track }) => !replaced.has(track));
        changed.events = kept.concat(changed.events).sort((a, b) => a.track - b.track);
        this.staleWeeks.push(changed);
        if (changed.surface === WHOLE_LOG) this.activeDays.count(stored[index], -1);
      }
      this.addWeek(changed);
    });
  }

  /** Queues its statements at once, in order. */
  async save(transaction: Transaction): Promise<void> {
    await Promise.all([
      deleteHistories(transaction, this.staleHistories),
      deleteWeeks(transaction, this.staleWeeks),
      this.histories.save(transaction),
      this.weeks.save(transaction),
    ]);
  }

  private changedWeek(event: CountedEvent): ChangedWeek {
    const key = weekKey(event);
    let changed = this.weeksOfUser.get(key);
    if (!changed) {
      changed = {
        user: this.user,
        surface: event.surface,
        week: weekOf(event.at),
        tracks: [event.track],
        events: [],
      };
      this.weeksOfUser.set(key, changed);
    } else if (changed.tracks[changed.tracks.length - 1] !== event.track) {
      changed.tracks.push(event.track);
    }
    return changed;
  }

  private endUser(): void {
    for (const changed of [...this.weeksOfUser.values()].sort(
      (a, b) => a.surface - b.surface || a.week - b.week,
    )) {
      if (this.user > this.newest) this.addWeek(changed);
      else this.weeksToMerge.push(changed);
    }
    this.weeksOfUser.clear();
  }

  private addWeek({ user, surface, week, events }: ChangedWeek): void {
    if (events.length === 0) return;
    if (surface === WHOLE_LOG) this.activeDays.count(events, 1);
    this.weeks.row().integer(user).integer(surface).integer(week);
    this.weeks.words(packTotals(week, events)).words(packCounted(week, events));
  }
}

/** Valid times span fewer than 2^20 weeks. */
function weekKey({ surface, at }: CountedEvent): number {
  return surface * 2 ** 20 + weekOf(at);
}

/** A superset of the events that are in only one of two lists in time order; exact when no two share a time. */
function differences(a: CountedEvent[], b: CountedEvent[]): CountedEvent[] {
  const different: CountedEvent[] = [];
  let i = 0;
  let j = 0;
  while (i < a.length && j < b.length) {
    const order = a[i].at - b[j].at || a[i].surface - b[j].surface || a[i].code - b[j].code;
    if (order !== 0) different.push(order < 0 ? a[i] : b[j]);
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return different.concat(a.slice(i), b.slice(j));
}

async function deleteHistories(transaction: Transaction, pairs: Pair[]): Promise<void> {
  if (pairs.length === 0) return;
  await transaction.run(
    `delete from histories h using unnest($1::int[], $2::int[]) as stale (user_key, track_key)
     where (h.user_key, h.track_key) = (stale.user_key, stale.track_key)`,
    [pairs.map(({ user }) => user), pairs.map(({ track }) => track)],
  );
}
