import { Unrelated } from "../refusal.js";
import { NOT_DATA } from "./data-files.js";
import { decodeText } from "./decode-text.js";
import { delimitedTable } from "./delimited-table.js";
import { findHeader, type HeaderClues } from "./find-header.js";
import { isJsonLines, jsonTable } from "./json-table.js";
import { type Cleanups, spool } from "./open-file.js";
import { peek } from "./peek.js";
import type { RawTable } from "./table.js";
import type { Member } from "./unpacker.js";

const HEAD_CHARACTERS = 64 * 1024;
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[{\]])/;

export interface TableContext extends HeaderClues {
  encoding?: string;
  /** The paths at which a JSON document may hold its rows. */
  nestings: string[][];
  cleanups: Cleanups;
  onProgress: (share: number) => void;
}

/** Reads a file as Parquet, JSON or delimited text, by its content. */
export async function openTable(member: Member, context: TableContext): Promise<RawTable> {
  if (member.type === "other") throw new Unrelated(NOT_DATA);
  if (member.type === "parquet") {
    const { parquetTable } = await import("./parquet-table.js");
    const file = member.file ?? (await spool(member.bytes, context.cleanups));
    return parquetTable(file, member.file ? context.onProgress : () => undefined);
  }
  const [chunks, text] = await peek(decodeText(member.bytes, context.encoding), HEAD_CHARACTERS);
  const head = chunks.join("");
  if (JSON_START.test(head)) return jsonTable(text, context.nestings, isJsonLines(head));
  const header = findHeader(head, context);
  if (!header) throw new Unrelated("it is empty");
  return delimitedTable(text, header, context.positions);
}
