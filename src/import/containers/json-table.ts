import { parseExactly } from "../../runtime/text/exact-json.js";
import { CutCharacter } from "./decode-text.js";
import { jsonIn, Flattener, isRecord } from "./flattener.js";
import { JsonSplitter, type JsonText } from "./json-splitter.js";
import { peek } from "./peek.js";
import type { RawRow, RawTable } from "./table.js";

/** Writers omit the keys of empty values, so one record does not show all of a table's columns. */
const RECORDS_FOR_COLUMNS = 200;
/** A whole array may be on one line, so a row's position is its line times this, plus its number on that line. */
const RECORDS_A_LINE = 2 ** 24;
const INDENTED_KEY = /^[ \t]+"/m;

/** A document that wraps the rows has nothing but lists, unlike a row that happens to have a list of tracks. */
function isDocument(record: unknown): boolean {
  return isRecord(record) && Object.values(record).every(Array.isArray);
}

function itemsAt(record: unknown, [key, ...deeper]: readonly string[]): unknown[] | undefined {
  const items = isRecord(record) ? record[key] : undefined;
  if (!Array.isArray(items)) return undefined;
  return deeper.length === 0 ? (items as unknown[]) : items.flatMap((item) => itemsAt(item, deeper) ?? []);
}

/** Ends the last line, even one that is cut off within a character, so that it is judged as any other is. */
async function* endingLastLine(text: AsyncIterable<string>): AsyncIterable<string> {
  try {
    yield* text;
  } catch (error) {
    if (!(error instanceof CutCharacter)) throw error;
    yield "\ufffd";
  }
  yield "\n";
}

async function* jsonRows(
  text: AsyncIterable<string>,
  nestings: readonly string[][],
  isLines: boolean,
): AsyncIterable<RawRow[]> {
  const splitter = new JsonSplitter(isLines);
  const flattener = new Flattener();
  let position = 0;
  let isFirst = true;

  function rowsOf({ text, line }: JsonText): RawRow[] {
    position = Math.max(position, line * RECORDS_A_LINE);
    try {
      const record = parseExactly(text);
      const nested =
        isFirst && isDocument(record)
          ? nestings.map((path) => itemsAt(record, path)).find(Boolean)
          : undefined;
      isFirst = false;
      return (nested ?? [record]).map((item) => flattener.row(item, position++));
    } catch (error) {
      const fault = `it is not valid JSON (${(error as Error).message})`;
      return [{ columns: [], cells: [text], position: position++, fault }];
    }
  }

  for await (const chunk of isLines ? endingLastLine(text) : text) {
    const rows: RawRow[][] = [];
    try {
      for (const record of splitter.push(chunk)) rows.push(rowsOf(record));
    } finally {
      // The records before a fault still show what kind of file this is.
      yield rows.flat();
    }
  }
  splitter.end();
}

/** `nestings` are the paths at which a document may hold its rows, such as `["playlists", "items"]`. */
export async function jsonTable(
  text: AsyncIterable<string>,
  nestings: readonly string[][],
  isLines: boolean,
): Promise<RawTable> {
  const [head, batches] = await peek(jsonRows(text, nestings, isLines), RECORDS_FOR_COLUMNS);
  return {
    columns: [...new Set(head.flat().flatMap((row) => row.columns))],
    batches,
    place: (position) => {
      const [line, before] = [Math.floor(position / RECORDS_A_LINE), position % RECORDS_A_LINE];
      return before === 0 ? `line ${line}` : `line ${line}, record ${before + 1}`;
    },
  };
}

function isObject(line: string): boolean {
  return isRecord(jsonIn(line.replace(/,$/, "")));
}

/** Whether JSON that begins with `head` has a record on each line. The first line may be the one that is cut off. */
export function isJsonLines(head: string): boolean {
  if (INDENTED_KEY.test(head)) return false;
  const [first, ...next] = head.trim().split(/\s*\n\s*/, 3);
  if (isObject(first)) return true;
  return first.startsWith("{") && !first.endsWith("[") && next.length > 0 && next.every(isObject);
}
