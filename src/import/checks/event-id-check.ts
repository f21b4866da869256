import { quote } from "../../runtime/reprise-error.js";
import type { Row } from "../rows/row.js";
import { RepeatCounter } from "./repeat-counter.js";
import type { RowCheck } from "./row-check.js";

/** Bounds the time and the memory. */
const ROWS_WATCHED = 50_000;
/** An id that comes again at another time moves its event. Real corrections do so to only a small share of a log. */
const MOST_MOVED_SHARE = 0.25;
const FEWEST_MOVED = 10;

/**
 * Warns of an `event_id` that really names a type of event or a concert. Each user would keep only one event for each
 * id.
 */
export function eventIdCheck(sample: Row[]): RowCheck | undefined {
  const column = sample.find((row) => row.has("event_id"))?.columnOf("event_id");
  if (column === undefined) return undefined;
  const [ids, timedIds] = [new RepeatCounter(), new RepeatCounter()];
  let [watched, moved] = [0, 0];
  return {
    see(row) {
      const id = watched < ROWS_WATCHED ? row.value("event_id") : null;
      if (id === null) return row;
      watched++;
      const key = [row.text("user_id") ?? "", id];
      const isRepeat = ids.add(key) > 0;
      if (timedIds.add([...key, row.text("timestamp") ?? ""]) === 0 && isRepeat) moved++;
      return row;
    },
    end: () =>
      moved >= FEWEST_MOVED && moved > MOST_MOVED_SHARE * watched
        ? `many rows have the ${quote(column)} of their user's event at another time, and so replace it; ` +
          `if that column is not an id of each event, undo this with --remove and pass --map event_id=`
        : undefined,
  };
}
