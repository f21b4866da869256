import { Random } from "../../src/runtime/random.js";
import { recordEvents } from "../client.js";
import type { Duck } from "../duck.js";
import type { Server } from "../server.js";

const USERS_A_BATCH = 100;
const SAMPLE = 20_000;

/** An event under the ids of both sides. */
export interface ScatteredEvent {
  user: { id: string; key: number };
  track: { id: string; key: number };
  time: number;
  name: string;
  msPlayed: number | null;
  context: string;
}

/**
 * Makes batches of new events, one each for 100 different users. The user, the time and the rest come from three
 * events of the log, drawn apart: so the active users and the hits are likelier, and most events arrive late.
 */
export async function scatteredEvents(duck: Duck, seed = 1): Promise<() => ScatteredEvent[]> {
  const sample = await duck<ScatteredEvent>(`
    select {id: users.id, key: user_id} as user, {id: tracks.id, key: track_id} as track,
           epoch_ms(ts)::double as time, event as name, ms_played as "msPlayed", context
    from (select *, hash(rowid) as draw from events order by draw limit ${SAMPLE})
    join users using (user_id) join tracks using (track_id) order by draw`);
  const size = Math.min(USERS_A_BATCH, new Set(sample.map(({ user }) => user.key)).size);
  const random = new Random(seed);
  return () => {
    const byUser = new Map<number, ScatteredEvent>();
    while (byUser.size < size) {
      const { user } = random.pick(sample);
      byUser.set(user.key, {
        ...random.pick(sample),
        user,
        time: random.pick(sample).time + 1 + random.below(999),
      });
    }
    return [...byUser.values()];
  };
}

export function writeToReprise({ url }: Server, events: ScatteredEvent[]): Promise<void> {
  return recordEvents(
    url,
    events.map(({ user, track, time, name, msPlayed, context }) => ({
      userId: user.id,
      trackId: track.id,
      timestamp: new Date(time),
      kind: name.toUpperCase(),
      msPlayed,
      context,
    })),
  );
}

export async function writeToDuck(duck: Duck, events: ScatteredEvent[]): Promise<void> {
  const rows = events.map(
    ({ user, track, time, name, msPlayed, context }) =>
      `(${user.key}, ${track.key}, epoch_ms(${time}), '${name}', ${msPlayed ?? "null"}, '${context}')`,
  );
  await duck(`insert into events (user_id, track_id, ts, event, ms_played, context) values ${rows.join()}`);
}
