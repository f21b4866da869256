import { grouped } from "../runtime/text/grouped.js";
import type { Store } from "../store/db/store.js";
import type { Writer } from "../store/db/writer.js";
import type { OnProgress } from "../store/events/change-entries.js";
import { type ImportCounts, recordImport } from "../store/events/sources/past-imports.js";
import { nothingRemoved } from "../store/events/sources/remove-source.js";
import { erasures } from "./formats/exported/store-state.js";
import type { EventTally } from "./intake/event-tally.js";
import type { Saved } from "./intake/intake.js";
import { type ImportOptions, typedOptions } from "./options.js";
import type { Part } from "./reading/file-reading.js";

export interface PartReport extends ImportCounts {
  /** How many of a zip's files it sums. */
  files: number;
  notes: string[];
}

const NEVER_IMPORTED =
  "the store has no import of this file as it is read now; `reprise imports` lists each import's options";

/** A dry run does the whole import, so that its counts are exact, and then throws this to roll it back. */
class DryRun extends Error {
  constructor(readonly reports: PartReport[]) {
    super("dry run");
  }
}

/**
 * Saves or removes each part. Staging events holds up no other write, so all of it is done before the steps that do. A
 * file that has erasures is saved strictly in order, since they decide which events are admitted.
 */
async function saveEach(
  writer: Writer,
  file: string,
  parts: Part[],
  options: ImportOptions,
  onProgress: (share: number) => void,
): Promise<Saved[]> {
  let begun = 0;
  function progressOf({ read }: Part): OnProgress {
    const done = begun++;
    return (rows) => onProgress((done + rows / read) / parts.length);
  }
  const staged = new Map<number, () => Promise<Saved>>();
  if (!options.remove && !parts.some(({ format }) => format === erasures))
    for (const [at, part] of parts.entries())
      if (part.intake.stage) staged.set(at, await part.intake.stage(writer, progressOf(part)));

  const saved: Saved[] = [];
  for (const [at, finish] of staged) saved[at] = await finish();
  for (const [at, part] of parts.entries()) {
    if (staged.has(at)) continue;
    const { intake, format, read } = part;
    if (options.remove && intake.remove) {
      const listing = { file, kind: format.name, options: typedOptions(options), read };
      saved[at] = await intake.remove(writer, progressOf(part), listing, options.force);
    } else {
      await writer.holdOffErasure();
      saved[at] = await intake.save(writer, progressOf(part));
    }
  }
  return saved;
}

function reportOf(part: Part, saved: Saved, options: ImportOptions): PartReport {
  const { format, files, read } = part;
  const { stored, duplicates, erased = 0, leftOut, note } = saved;
  return {
    kind: format.name,
    files,
    read,
    stored,
    present: duplicates,
    leftOut: Object.fromEntries(
      Object.entries({ ...part.leftOut, ...leftOut, erased }).filter(([, rows]) => rows > 0),
    ),
    notes: readingNotes(part, options).concat(note || []),
  };
}

/** Saves all of a file in one transaction, along with its entry in the list of imports. */
export async function saveParts(
  store: Store,
  file: string,
  parts: Part[],
  options: ImportOptions,
  onProgress: (share: number) => void,
): Promise<PartReport[]> {
  try {
    return await store.import(async (writer) => {
      const saved = await saveEach(writer, file, parts, options, onProgress);
      const reports = parts.map((part, at) => reportOf(part, saved[at], options));
      const listing = { file, removed: options.remove ?? false, options: typedOptions(options) };
      for (const [at, report] of reports.entries())
        await recordImport(writer, { ...report, ...listing }, parts[at].owner);
      // A removal is refused only if no part is known, since one may have gone with another zip that had it too.
      if (saved.every(({ isUnknown }) => isUnknown)) throw nothingRemoved(NEVER_IMPORTED);
      if (options.dryRun) throw new DryRun(reports);
      return reports;
    });
  } catch (error) {
    if (error instanceof DryRun) return error.reports;
    throw error;
  }
}

function eventNotes(tally: EventTally): string[] {
  const counts = tally.names().map(({ name, rows }) => `${grouped(rows)} ${name}`);
  return [
    ...(counts.length > 0 ? [`events: ${counts.join(", ")}`] : []),
    ...(tally.propertyNames.size > 0 ? [`properties: ${[...tally.propertyNames].join(", ")}`] : []),
  ];
}

function columnNotes({ format, otherColumns }: Part): string[] {
  if (otherColumns.size === 0) return [];
  const columns = [...otherColumns].join(", ");
  const advice = format.takesProperties ? "; to keep one, pass --property COLUMN" : "";
  return [
    format.keepsOthers ? `other columns, kept as: ${columns}` : `columns not read: ${columns}${advice}`,
  ];
}

/** The lines of a report that say how a file was read. */
function readingNotes(part: Part, { timezone, remove }: ImportOptions): string[] {
  if (part.format.isService)
    return timezone ? ["--timezone does not apply: this service gives its times in UTC"] : [];
  if (remove) return [];
  return [...(part.intake.tally ? eventNotes(part.intake.tally) : []), ...columnNotes(part)];
}
