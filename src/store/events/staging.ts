import { ImportWriter } from "../db/importing/import-writer.js";
import { Reservations } from "../db/importing/reservations.js";
import type { Writer } from "../db/writer.js";
import type { Span } from "./overlap/spans.js";
import type { NamedSource } from "./sources/source-tally.js";

/** What staged entries rest on, and the store's tables do not have yet. The batches of one import share it. */
export interface Staging {
  /** Only while an import is staging. Any other write creates its ids at once. */
  reservations?: Reservations;
  sources: NamedSource[];
  spans: Span[];
  lesserUsers: Set<number>;
}

const ofImports = new WeakMap<Writer, Staging>();

export async function stagingOf(writer: Writer): Promise<Staging> {
  const empty: Staging = { sources: [], spans: [], lesserUsers: new Set() };
  if (!(writer instanceof ImportWriter && writer.isStaging)) return empty;
  const staging = ofImports.get(writer) ?? { ...empty, reservations: await Reservations.begin(writer) };
  ofImports.set(writer, staging);
  return staging;
}
