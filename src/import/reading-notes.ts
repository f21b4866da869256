import type { EventTally } from "./event-tally.js";
import type { Part } from "./file-reading.js";
import type { ImportOptions } from "./options.js";

function eventNotes(tally: EventTally): string[] {
  const counts = tally.names().map(({ name, rows }) => `${rows.toLocaleString("en-US")} ${name}`);
  return [
    ...(counts.length > 0 ? [`events: ${counts.join(", ")}`] : []),
    ...(tally.propertyNames.size > 0 ? [`properties: ${[...tally.propertyNames].join(", ")}`] : []),
  ];
}

function columnNotes({ format, otherColumns }: Part): string[] {
  if (otherColumns.size === 0) return [];
  const columns = [...otherColumns].join(", ");
  if (format.keepsOthers) return [`other columns, kept as: ${columns}`];
  return [
    `columns not read: ${columns}${format.takesProperties ? "; to keep one, pass --property COLUMN" : ""}`,
  ];
}

/** The lines of a report that say how a file was read. */
export function readingNotes(part: Part, { timezone, remove }: ImportOptions): string[] {
  if (part.format.isService)
    return timezone ? ["--timezone does not apply: this service gives its times in UTC"] : [];
  if (remove) return [];
  return [...(part.intake.tally ? eventNotes(part.intake.tally) : []), ...columnNotes(part)];
}
