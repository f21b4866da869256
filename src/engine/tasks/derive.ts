import { unpackEvents, type PackedEvents } from "../../store/events/unpack-events.js";
import { BlockWriter } from "../layout/block.js";
import { spliceOfAll } from "../layout/splice.js";
import { TimelineWriter } from "../layout/timeline-writer.js";

/** The block of the timelines of all these events' users. */
export function derive(events: PackedEvents): SharedArrayBuffer {
  const block = new BlockWriter();
  const timelines = new TimelineWriter();
  unpackEvents(events, (user, own) => {
    timelines.write(spliceOfAll(own), block.run);
    block.endUser(user);
  });
  return block.finish();
}
