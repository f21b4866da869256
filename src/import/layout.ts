import { quote } from "../store/reprise-error.js";
import { positionOf } from "./containers/numbered-columns.js";
import type { Format } from "./format.js";
import type { ImportOptions } from "./options.js";
import { Refusal } from "./refusal.js";

/** The column in which a rejects file explains each row. It is ignored, so that the file can be imported. */
export const REJECTED_COLUMN = "_rejected";
/** A row number as pandas and R save it. */
const INDEX_COLUMN = /^(?:|Unnamed: \d+|__index_level_\d+__|\.\.\.\d+)$/;
const EXACT_ATTRIBUTE = /^attributes\./;
const DURATION_FIELDS = ["ms_played", "msPlayed", "Play Duration Milliseconds"];

/** Equal for names that differ only in case, spaces, hyphens and underscores. */
export function columnKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");
}

/** In lower case, with only letters and digits: what a column's part is guessed from. */
export function bareName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]/gu, "");
}

/** A column's name after `--map`; empty for a column that is ignored. */
export function mappedName(column: string, { map }: ImportOptions): string {
  const name = column.trim();
  const mapped = map?.find(([from]) => columnKey(from) === columnKey(name) || from === positionOf(name));
  if (mapped) return mapped[1];
  return INDEX_COLUMN.test(name) || name === REJECTED_COLUMN ? "" : name;
}

export function fieldsOf(format: Format): string[] {
  return [...format.required, ...(format.telltale ?? []), ...(format.optional ?? [])];
}

/** The field that says how long a track was played, if the format has one. */
export function durationField(format: Format): string | undefined {
  return fieldsOf(format).find((field) => DURATION_FIELDS.includes(field));
}

/** The keys under which a field may come, the preferred one first. */
export function keysOf(format: Format, field: string): string[] {
  return [field, ...(format.aliases?.[field] ?? [])].map(columnKey);
}

/** "Home Town" and "HOME-TOWN" are both `home_town`; `attributes.Home Town` is spelled as it stands. */
function otherName(name: string): string {
  if (EXACT_ATTRIBUTE.test(name)) return name.replace(EXACT_ATTRIBUTE, "");
  return name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
}

/** Where a format's fields are among a file's columns. */
export class Layout {
  readonly fields = new Map<string, number>();
  /** The columns that are not fields, by their names in lower case with underscores. */
  readonly others = new Map<string, number>();
  readonly otherNames: readonly string[];

  constructor(
    readonly columns: readonly string[],
    format: Format,
    options: ImportOptions,
  ) {
    const names = columns.map((column) => mappedName(column, options));
    const keys = names.map(columnKey);
    for (const field of fieldsOf(format)) {
      const key = keysOf(format, field).find((candidate) => keys.includes(candidate));
      if (key === undefined) continue;
      this.fields.set(field, keys.indexOf(key));
      this.refuseTwins(field, keys.indexOf(key), keys.lastIndexOf(key));
    }
    const used = new Set(this.fields.values());
    names.forEach((name, at) => {
      if (name === "" || used.has(at)) return;
      const other = otherName(name);
      if (format.keepsOthers) this.refuseTwins(other, this.others.get(other) ?? at, at);
      this.others.set(other, at);
    });
    this.otherNames = [...this.others.keys()];
  }

  /** The column of a field, however that is spelled: `msPlayed` finds `ms_played`. */
  find(name: string): number | undefined {
    const field = [...this.fields.keys()].find((candidate) => columnKey(candidate) === columnKey(name));
    return this.fields.get(field ?? name) ?? this.others.get(name);
  }

  private refuseTwins(field: string, first: number, second: number): void {
    if (first === second) return;
    const both = `${quote(this.columns[first])} and ${quote(this.columns[second])}`;
    throw new Refusal(`the columns ${both} are both ${field}; rename or remove one`);
  }
}
