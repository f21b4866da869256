import { crc32 } from "node:zlib";
import { quote } from "../../runtime/reprise-error.js";
import type { Format } from "../formats/format.js";
import { tracks } from "../formats/tables/tracks.js";
import { users } from "../formats/tables/users.js";
import type { ImportOptions } from "../options.js";
import type { Roles } from "../recognition/guess-roles.js";
import { logAdvice, logOptions, surveyOptions } from "../recognition/likely-options.js";
import { Refusal } from "../refusal.js";
import { bareName, fieldsOf } from "../rows/layout.js";
import type { Row } from "../rows/row.js";
import type { RowCheck } from "./row-check.js";

/** This bounds the memory. It is enough, because a log repeats some of its first ids. */
const IDS_WATCHED = 200_000;

/** The same for rows with the same values, whatever the order of their keys and whichever empty ones they omit. */
function checksumOf(row: Row, names: string[]): number {
  const filled = names.filter((name) => row.text(name) !== null).sort();
  return crc32(JSON.stringify(filled.map((name) => [name, row.text(name)])));
}

/**
 * Refuses a table of users in which one user's rows differ, as a log's do, unless `since` dates them.
 * A catalog may list a track once for each genre, so a track's rows must agree only in a time or a user.
 */
export function repeatedIdCheck(format: Format, roles: Roles, options: ImportOptions): RowCheck | undefined {
  const logKeys = [roles.time, roles.user].flatMap((column) => column?.key ?? []);
  const applies = format === users || (format === tracks && logKeys.length > 0);
  if (!applies || options.kind !== undefined) return undefined;
  const [field] = format.required;
  const compared = (row: Row): string[] =>
    format === users
      ? [...fieldsOf(format), ...row.others()]
      : row.others().filter((name) => logKeys.includes(bareName(name)));
  const checksums = new Map<string, number>();

  function refusal(id: string): Refusal {
    const asSurveys = !logOptions(roles, options) && surveyOptions(roles, options);
    const advice = asSurveys
      ? `surveys, the likely options are: ${asSurveys}`
      : `a log, ${logAdvice(roles, options)}`;
    return new Refusal(
      `${field} ${quote(id)} has rows that differ, so it does not look like a table of ${format.name}. ` +
        `To store the last row of each, pass --kind ${format.name}. To read it as ${advice}`,
    );
  }

  return {
    see(row) {
      const id = row.text(field);
      if (id === null || (row.has("since") && row.value("since") !== null)) return row;
      const earlier = checksums.get(id);
      if (earlier === undefined && checksums.size === IDS_WATCHED) return row;
      const checksum = checksumOf(row, compared(row));
      if (earlier === undefined) checksums.set(id, checksum);
      else if (earlier !== checksum) throw refusal(id);
      return row;
    },
  };
}
