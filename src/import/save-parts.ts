import { type ImportCounts, recordImport } from "../store/past-imports.js";
import type { Store } from "../store/store.js";
import type { Writer } from "../store/writer.js";
import type { Part } from "./file-reading.js";
import type { ImportOptions } from "./options.js";

export interface PartReport extends ImportCounts {
  /** How many of a zip's files it sums. */
  files: number;
  notes: string[];
}

/** Thrown to roll a dry run back, which makes its counts those of a real one. */
class DryRun extends Error {
  constructor(readonly reports: PartReport[]) {
    super("dry run");
  }
}

/** The options that `--remove` needs again. `--user` is kept apart, as the entry's owner. */
function asTyped({
  kind,
  map = [],
  encoding,
  timezone,
  repeatedHour,
  dateOrder,
  decimal,
}: ImportOptions): string {
  const given = { kind, encoding, timezone, "repeated-hour": repeatedHour, "date-order": dateOrder, decimal };
  return [...Object.entries(given), ...map.map((pair) => ["map", pair.join("=")])]
    .flatMap(([name, value]) => (value === undefined ? [] : `--${name} ${value}`))
    .join(" ");
}

function readingNotes({ format, otherColumns }: Part, { timezone }: ImportOptions): string[] {
  if (format.isService)
    return timezone ? ["--timezone does not apply: this service gives its times in UTC"] : [];
  if (otherColumns.size === 0) return [];
  return [
    `${format.keepsOthers ? "other columns, kept as" : "columns not read"}: ${[...otherColumns].join(", ")}`,
  ];
}

async function savePart(
  writer: Writer,
  part: Part,
  options: ImportOptions,
  onProgress: (share: number) => void,
): Promise<PartReport> {
  const { intake, format, files, read } = part;
  const save = options.remove && intake.remove ? intake.remove : intake.save;
  const {
    stored,
    duplicates,
    erased = 0,
    leftOut,
    note,
  } = await save(writer, (events) => onProgress(events / read));
  return {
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
    return await store.write(async (writer) => {
      const reports: PartReport[] = [];
      for (const part of parts) {
        const report = await savePart(writer, part, options, (share) =>
          onProgress((reports.length + share) / parts.length),
        );
        await recordImport(writer, { ...report, file, removed, options: asTyped(options) }, part.owner);
        reports.push(report);
      }
      if (options.dryRun) throw new DryRun(reports);
      return reports;
    });
  } catch (error) {
    if (error instanceof DryRun) return error.reports;
    throw error;
  }
}
