import { RepriseError } from "../runtime/reprise-error.js";
import { codeOf, explainFailure } from "../store/db/explain-failure.js";
import type { Store } from "../store/db/store.js";
import { checkFirstReading } from "./checks/first-reading.js";
import { nameOf } from "./containers/open-file.js";
import { type ImportOptions, typedOptions } from "./options.js";
import { FileReading, type PassedOver } from "./reading/file-reading.js";
import { RejectsFile } from "./reading/rejects-file.js";
import { type PartReport, saveParts } from "./save-parts.js";

/** About how much of an import's time goes to reading, before saving. */
const READING_SHARE = 0.3;

export interface FileReport {
  file: string;
  /** One for each kind of data in it. None if it is refused or passed over. */
  parts: PartReport[];
  passedOver: PassedOver[];
  /** Why it is refused, in which case nothing of it is stored. */
  problems: string[];
  /** Signs that it may have been misread, which do not refuse it. */
  warnings?: string[];
  /** Where its invalid rows were written. */
  rejectsFile?: string;
}

export interface FileContext {
  /** The folder that the user named, if the file was found in one. An unrelated file is then passed over. */
  foundIn?: string;
  /** Told the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** Imports one file, whole or not at all. A zip is one file. It is read to its end before anything is written. */
export async function importFile(
  store: Store,
  path: string,
  options: ImportOptions = {},
  { foundIn, onProgress }: FileContext = {},
): Promise<FileReport> {
  const file = nameOf(path);
  const rejects = options.skipInvalid ? new RejectsFile(file, options.rejects) : undefined;
  const reading = new FileReading(options, (share) => onProgress?.(share * READING_SHARE), rejects);
  const report: FileReport = { file, parts: [], passedOver: reading.passedOver, problems: reading.problems };
  try {
    const parts = await reading.read(path, foundIn);
    if (parts.length === 0) return report;
    for (const { format, intake, read } of parts) {
      const listing = { file, kind: format.name, options: typedOptions(options), read };
      const warning = intake.tally && (await checkFirstReading(store, listing, intake.tally, options));
      if (warning) reading.warnings.push(`${file}: ${warning}`);
    }
    report.parts = await saveParts(store, file, parts, options, (share) =>
      onProgress?.(READING_SHARE + share * (1 - READING_SHARE)),
    );
    for (const { intake } of options.remove ? [] : parts) {
      const warnings = intake.warnings ? await store.read(intake.warnings) : [];
      reading.warnings.push(...warnings.map((warning) => `${file}: ${warning}`));
    }
    if (reading.warnings.length > 0) report.warnings = reading.warnings;
    if (!options.dryRun) report.rejectsFile = rejects?.path;
    return report;
  } catch (error) {
    // Some rows are wrong only beside what the store holds, which shows when they are saved.
    if (error instanceof RepriseError && error.code === "BAD_USER_INPUT")
      return { ...report, problems: [`${file}: ${error.message}`] };
    throw codeOf(error) === "ENOSPC" ? explainFailure(error) : error;
  } finally {
    rejects?.close({ keep: report.rejectsFile !== undefined });
    await reading.close();
  }
}
