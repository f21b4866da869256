import { Timeline } from "../../engine/layout/timeline.js";
import { TIMELINES } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import { inSlices } from "../../runtime/collections/in-slices.js";
import { sharedFloats } from "../../runtime/collections/shared-arrays.js";
import { inTurns } from "../../runtime/in-turns.js";
import { Random } from "../../runtime/random.js";
import type { Reader } from "../../store/db/reader.js";
import type { Player } from "./list-players.js";
import type { TimedLog } from "./play-log.js";
import { listPlayers, readPlayLog, readTrackOrder } from "./read-play-log.js";
import { playsByTrack } from "./timed-plays.js";

export const SAMPLE_SIZES = { least: 1000, most: 20_000_000 };

const USERS_A_READ = 1000;

/** All the plays of a seeded sample of users, who are drawn until they have `mostPlays` between them. */
export async function readTimedLog(
  reader: Reader,
  { mostPlays, seed }: { mostPlays: number; seed: number },
): Promise<{ log: TimedLog; trackIds: string[] }> {
  const order = await readTrackOrder(reader);
  const players: Player[] = [];
  let plays = 0;
  for (const player of new Random(seed).shuffle(await listPlayers(reader))) {
    if (plays >= mostPlays) break;
    players.push(player);
    plays += player.plays;
  }

  const times = sharedFloats(plays);
  let next = 0;
  const keys = players.map(({ key }) => key);
  for (const some of inSlices(keys, USERS_A_READ)) {
    const timelines = await readEach(reader, TIMELINES, some);
    await inTurns(some, (key) => {
      const byTrack = [...playsByTrack(timelines.get(key) ?? new Timeline())];
      for (const [, own] of byTrack.sort(([a], [b]) => order.numbers[a] - order.numbers[b]))
        for (const { at } of own) times[next++] = at;
    });
  }
  return { log: { ...(await readPlayLog(reader, players, order)), times }, trackIds: order.ids };
}
