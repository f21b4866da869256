import { DAY } from "../../../runtime/calendar.js";
import type { Writer } from "../../../store/db/writer.js";
import { Erasures } from "../../../store/erasure/erasures.js";
import { EventBatch } from "../../../store/events/event-batch.js";
import type { EventRow } from "../../../store/events/event-row.js";
import type { SourceFile } from "../../../store/events/sources/add-source.js";
import { validEvent } from "../../../store/events/valid-event.js";
import { eventIntake } from "../../intake/event-intake.js";
import type { Intake } from "../../intake/intake.js";
import { OneAccount } from "../owners.js";
import { type Song, Songs } from "./songs.js";

export const IMPOSSIBLE_DURATION = "a duration below 0 or above a day";

export function isPossibleDuration(msPlayed: number): boolean {
  return msPlayed >= 0 && msPlayed <= DAY;
}

/** Events that name their songs by artist and title, as a service's export does, and those songs. */
export class ServiceLog {
  private readonly batch = new EventBatch();
  private readonly songs = new Songs();
  /** For each URI, the time of each user's latest event with it. Users go by their number in the batch. */
  private readonly lastWithUri = new Map<string, Map<number, number>>();

  /** `describe` runs once all rows are added. Without it, the export is an exact source. */
  constructor(private readonly describe?: () => Omit<SourceFile, "batch">) {}

  add(userId: string, song: Song, event: Pick<EventRow, "timestamp"> & Partial<EventRow>): void {
    const { timestamp, name = "play", msPlayed = null, listened = null, context = null } = event;
    this.batch.add(validEvent({ ...event, userId, trackId: song.id, name, msPlayed, listened, context }));
    this.songs.add(song);
    if (song.uri === null) return;
    const user = this.batch.users.numberOf(userId);
    const last = this.lastWithUri.get(song.uri) ?? new Map<number, number>();
    this.lastWithUri.set(song.uri, last.set(user, Math.max(timestamp, last.get(user) ?? timestamp)));
  }

  /** An intake that saves this log, to which `add` adds each row. */
  intake(add: Intake["add"]): Intake {
    const account = new OneAccount();
    const addChecked: Intake["add"] = (row) => {
      account.check(row);
      return add(row);
    };
    return eventIntake(this.batch, addChecked, this.describe, (writer, { tracks }) =>
      this.saveSongs(writer, tracks),
    );
  }

  /** A song or a URI is not stored if only the events of erased users name it. */
  private async saveSongs(writer: Writer, tracks: readonly string[]): Promise<void> {
    const { ids } = this.batch.users;
    const erasures = await Erasures.of(writer, ids);
    const uris = [...this.lastWithUri].flatMap(([uri, last]) =>
      [...last].some(([user, time]) => !erasures.leavesOut(ids[user], time)) ? [uri] : [],
    );
    await this.songs.save(writer, { ids: new Set(tracks), uris: new Set(uris) });
  }
}
