import { setImmediate as nextTurn } from "node:timers/promises";
import { CopyRows } from "../copy-rows.js";
import { admitEvents } from "../erasure/admit.js";
import { createKeys, findKeys, UNKNOWN } from "../keys.js";
import { listRemovedTracks } from "../listed-tracks.js";
import { RollupUpdate } from "../rollups/rollup-update.js";
import type { UserWriteReport } from "../rows.js";
import type { Writer } from "../writer.js";
import type { BatchKeys, EventBatch, EventSelection } from "./event-batch.js";
import { compareEvents, type StoredEvent } from "./event.js";
import { comparePairs, readPairEvents } from "./read-events.js";

const EVENTS_A_CHUNK = 25_000;

/** The database is fed, and requests are answered, only between turns of the event loop. */
const EVENTS_A_TURN = 500;

/** Told how many of a batch's events have been dealt with. */
export type OnProgress = (events: number) => void;

/** Stores the events that are new and not erased, creates unknown users and tracks, and recomputes the rollups touched. */
export async function addEvents(
  writer: Writer,
  batch: EventBatch,
  onProgress?: OnProgress,
): Promise<UserWriteReport> {
  const { admitted } = await admitEvents(writer, batch);
  const stored = await changeEvents(writer, batch, admitted, 1, onProgress);
  if (stored > 4 * EVENTS_A_CHUNK)
    for (const table of ["events", "histories", "user_weeks"]) writer.grown.add(table);
  return { stored, duplicates: admitted.size - stored, erased: batch.size - admitted.size };
}

/** Takes these events out of the store, and returns how many of them it held. Users and tracks stay. */
export async function removeEvents(
  writer: Writer,
  batch: EventBatch,
  onProgress?: OnProgress,
): Promise<number> {
  await writer.lockUsers(batch.users.ids);
  return changeEvents(writer, batch, batch.all(), -1, onProgress);
}

/** The key of each of the batch's ids. Only those that a selected event names are created. */
async function keysOf(
  writer: Writer,
  batch: EventBatch,
  { ids }: EventSelection,
  sign: 1 | -1,
): Promise<BatchKeys> {
  const lookUp = async (table: keyof BatchKeys): Promise<number[]> => {
    const keys = await (sign === 1 ? createKeys : findKeys)(writer, table, ids[table]);
    let next = 0;
    return batch[table].ids.map((id) => (id === ids[table][next] ? keys[next++] : UNKNOWN));
  };
  return { users: await lookUp("users"), tracks: await lookUp("tracks"), contexts: await lookUp("contexts") };
}

async function changeEvents(
  writer: Writer,
  batch: EventBatch,
  selection: EventSelection,
  sign: 1 | -1,
  onProgress?: OnProgress,
): Promise<number> {
  const keys = await keysOf(writer, batch, selection, sign);
  const { newest } = await writer.row<{ newest: number }>(
    "select coalesce(max(user_key), 0) as newest from events",
  );

  let changed = 0;
  let done = 0;
  let saving: Promise<unknown> = Promise.resolve();
  for (const chunk of batch.chunks(keys, EVENTS_A_CHUNK, selection)) {
    const { events, rollups } = await planChange(writer, chunk, sign, newest);
    await saving;
    // Left to run while the next chunk is planned. A failure surfaces at the next await of it.
    saving = Promise.all([
      sign === 1 ? insert(writer, events) : remove(writer, events),
      rollups.save(writer),
    ]);
    saving.catch(() => undefined);
    changed += events.length;
    onProgress?.((done += chunk.length));
  }
  await saving;
  return changed;
}

/** The events that really enter or leave, and what becomes of the rollups. Users above `newest` have no events yet. */
async function planChange(
  writer: Writer,
  chunk: StoredEvent[],
  sign: 1 | -1,
  newest: number,
): Promise<{ events: StoredEvent[]; rollups: RollupUpdate }> {
  const groups = distinctByPair(chunk);
  const stored = await readPairEvents(
    writer,
    groups.map(([first]) => first).filter(({ user }) => user <= newest),
  );
  const rollups = new RollupUpdate(newest, writer.activeDays);
  const events: StoredEvent[] = [];
  let next = 0;
  let sinceTurn = 0;
  for (const given of groups) {
    const isStored = next < stored.length && comparePairs(stored[next], given[0]) === 0;
    const before = isStored ? stored[next++].events() : [];
    const [present, absent] = partition(given, before);
    const changed = sign === 1 ? absent : present;
    if (changed.length === 0) continue;
    const after = sign === 1 ? [...before, ...absent].sort(compareEvents) : partition(before, present)[1];
    rollups.recompute(given[0], before, after);
    writer.changedUsers.add(given[0].user);
    for (const event of changed) {
      writer.tally.count(event, sign);
      events.push(event);
    }
    if ((sinceTurn += after.length) < EVENTS_A_TURN) continue;
    sinceTurn = 0;
    await nextTurn();
  }
  await rollups.finish(writer);
  return { events, rollups };
}

function distinctByPair(events: StoredEvent[]): StoredEvent[][] {
  const groups: StoredEvent[][] = [];
  let previous: StoredEvent | undefined;
  for (const event of events.sort(compareEvents)) {
    if (!previous || comparePairs(previous, event) !== 0) groups.push([event]);
    else if (compareEvents(previous, event) !== 0) groups[groups.length - 1].push(event);
    previous = event;
  }
  return groups;
}

/** Those of `events` that are among `others`, and those that are not. Both lists are in order. */
function partition(events: StoredEvent[], others: StoredEvent[]): [StoredEvent[], StoredEvent[]] {
  if (others.length === 0) return [[], events];
  const parts: [StoredEvent[], StoredEvent[]] = [[], []];
  let at = 0;
  for (const event of events) {
    while (at < others.length && compareEvents(others[at], event) < 0) at++;
    parts[at < others.length && compareEvents(others[at], event) === 0 ? 0 : 1].push(event);
  }
  return parts;
}

function insert(writer: Writer, events: StoredEvent[]): Promise<void> {
  const rows = new CopyRows("events", 7);
  for (const { user, track, at, context, msPlayed, kind, listened } of events) {
    rows.row().integer(user).integer(track).timestamp(at).integer(context).integer(msPlayed);
    rows.smallint(kind).smallint(listened);
  }
  return rows.save(writer);
}

async function remove(writer: Writer, events: StoredEvent[]): Promise<void> {
  await writer.run(
    `delete from events e
     using unnest($1::int[], $2::int[], $3::int[], $4::int[], $5::smallint[], $6::smallint[], $7::timestamptz[])
       as gone (user_key, track_key, context_key, ms_played, kind, listened, at)
     where (e.user_key, e.track_key, e.at, e.context_key, e.ms_played, e.kind, e.listened) =
       (gone.user_key, gone.track_key, gone.at, gone.context_key, gone.ms_played, gone.kind, gone.listened)`,
    [
      ...(["user", "track", "context", "msPlayed", "kind", "listened"] as const).map((field) =>
        events.map((event) => event[field]),
      ),
      events.map(({ at }) => new Date(at).toISOString()),
    ],
  );
  await listRemovedTracks(writer, events);
}
