import type { Store } from "../store/db/store.js";
import { isDataFile, NOT_DATA, listFiles } from "./containers/data-files.js";
import { type FileContext, type FileReport, importFile } from "./import-file.js";
import type { ImportOptions } from "./options.js";

/** Runs the import of one file, giving it somewhere to report its progress. */
export type Watch = (
  file: string,
  run: (onProgress?: FileContext["onProgress"]) => Promise<FileReport>,
) => Promise<FileReport>;

/** Imports files, and those in folders, in order. One that is refused does not hold up the others. */
export async function* importPaths(
  store: Store,
  paths: string[],
  options: ImportOptions = {},
  watch: Watch = (_, run) => run(),
): AsyncIterable<FileReport> {
  for (const path of paths) {
    const found = await listFiles(path);
    // With --experiment, a lone file is assignments. Otherwise one that lacks its variant column would pass for users.
    const kind = options.experiment !== undefined && paths.length === 1 && !found ? "assignments" : undefined;
    let heldData = false;
    for (const file of found ?? [path]) {
      const report =
        found && !isDataFile(file)
          ? { file, parts: [], problems: [], passedOver: [{ file, reason: NOT_DATA }] }
          : await watch(file, (onProgress) =>
              importFile(store, file, { kind, ...options }, { foundIn: found && path, onProgress }),
            );
      heldData ||= report.parts.length + report.problems.length > 0;
      yield report;
    }
    if (heldData) continue;
    const problems = [`${path}: it holds no file that Reprise can import`];
    yield { file: path, parts: [], passedOver: [], problems };
  }
}
