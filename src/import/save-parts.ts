import { type ImportCounts, recordImport } from "../store/past-imports.js";
import { nothingRemoved } from "../store/sources/remove-source.js";
import type { Store } from "../store/store.js";
import type { Writer } from "../store/writer.js";
import type { Part } from "./file-reading.js";
import type { Intake } from "./format.js";
import { erasures } from "./formats/erasures.js";
import type { ImportOptions } from "./options.js";
import { readingNotes } from "./reading-notes.js";
import { typedOptions } from "./typed-options.js";

export interface PartReport extends ImportCounts {
  /** How many of a zip's files it sums. */
  files: number;
  notes: string[];
}

const NEVER_IMPORTED =
  "the store has no import of this file as it is read now; `reprise imports` lists each import's options";

/** Thrown to roll a dry run back, which makes its counts those of a real one. */
class DryRun extends Error {
  constructor(readonly reports: PartReport[]) {
    super("dry run");
  }
}

async function savePart(
  writer: Writer,
  file: string,
  part: Part,
  options: ImportOptions,
  onProgress: (share: number) => void,
): Promise<{ report: PartReport; isUnknown: boolean }> {
  const { intake, format, files, read } = part;
  const listing = { file, kind: format.name, options: typedOptions(options), read };
  const save: NonNullable<Intake["remove"]> = options.remove && intake.remove ? intake.remove : intake.save;
  if (!intake.stagesEvents) await writer.holdOffErasure();
  const {
    stored,
    duplicates,
    erased = 0,
    leftOut,
    note,
    isUnknown = false,
  } = await save(writer, (events) => onProgress(events / read), listing, options.force);
  const report = {
    kind: format.name,
    files,
    read,
    stored,
    present: duplicates,
    leftOut: Object.fromEntries(
      Object.entries({ ...part.leftOut, ...leftOut, erased }).filter(([, rows]) => rows > 0),
    ),
    notes: readingNotes(part, options).concat(note ?? []),
  };
  return { report, isUnknown };
}

/** Only the first part can be staged, so that is one of events, unless erasures must come before them. */
function inOrderOfSaving(parts: Part[]): Part[] {
  if (parts.some(({ format }) => format === erasures)) return parts;
  const first = parts.find(({ intake }) => intake.stagesEvents);
  return first ? [first, ...parts.filter((part) => part !== first)] : parts;
}

/** Saves all of a file in one transaction, along with its entry in the list of imports. */
export async function saveParts(
  store: Store,
  file: string,
  parts: Part[],
  options: ImportOptions,
  onProgress: (share: number) => void,
): Promise<PartReport[]> {
  const removed = options.remove ?? false;
  try {
    return await store.import(async (writer) => {
      const reports: PartReport[] = [];
      let unknown = 0;
      for (const [done, part] of inOrderOfSaving(parts).entries()) {
        const { report, isUnknown } = await savePart(writer, file, part, options, (share) =>
          onProgress((done + share) / parts.length),
        );
        reports[parts.indexOf(part)] = report;
        if (isUnknown) unknown++;
      }
      for (const [at, report] of reports.entries())
        await recordImport(
          writer,
          { ...report, file, removed, options: typedOptions(options) },
          parts[at].owner,
        );
      // One table of a zip may have gone with another zip that had it too.
      if (unknown === parts.length) throw nothingRemoved(NEVER_IMPORTED);
      if (options.dryRun) throw new DryRun(reports);
      return reports;
    });
  } catch (error) {
    if (error instanceof DryRun) return error.reports;
    throw error;
  }
}
