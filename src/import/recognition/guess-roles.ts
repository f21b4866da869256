import { spellingKey } from "../../runtime/text/spelling-key.js";
import { KNOWN_NAMES } from "../../store/events/event-name.js";
import { itemsOf, cellText, isRecord } from "../containers/flattener.js";
import { positionOf, type RawRow } from "../containers/table.js";
import { USER_COLUMN } from "../formats/owners.js";
import type { ImportOptions } from "../options.js";
import { askedProperty, bareName, mappedName } from "../rows/layout.js";
import { isNumber } from "../values/parse-number.js";
import { isTime } from "../values/parse-time.js";

/** A column, with what the first rows hold in it. */
export interface SampledColumn {
  /** As the file spells it. */
  name: string;
  /** Its name after `--map`, in lower case, with only letters and digits. */
  key: string;
  /** Those that are not empty. */
  values: string[];
}

/**
 * A cell's name and value. A list gives the values of its first item instead, under the names that `--map` uses for
 * them.
 */
function namedValues(name: string, cell: string): [name: string, value: string][] {
  const item = cell.startsWith("[") ? itemsOf(cell).at(0) : undefined;
  if (item === undefined) return [[name, cell]];
  if (!isRecord(item)) return [[`${name}[0]`, cellText(item)]];
  return Object.entries(item).map(([key, value]) => [`${name}[0].${key}`, cellText(value)]);
}

/**
 * The columns that hint at a table's kind: all but those that are ignored or declared to be attributes or properties.
 */
export function sampleColumns(
  header: readonly string[],
  rows: RawRow[],
  options: ImportOptions,
): SampledColumn[] {
  const columns = new Map(header.map((name): [string, string[]] => [name, []]));
  for (const row of rows) {
    for (const [name, value] of row.columns.flatMap((name, at) => namedValues(name, row.cells[at] ?? ""))) {
      if (value.trim() !== "" && !columns.get(name)?.push(value.trim())) columns.set(name, [value.trim()]);
    }
  }
  const lists = new Set([...columns.keys()].flatMap((name) => /^(.+?)\[0\]/.exec(name)?.[1] ?? []));
  return [...columns].flatMap(([name, values]) => {
    const mapped = mappedName(name, options).toLowerCase();
    const isDeclared = mapped.startsWith("attributes.") || askedProperty(mapped, options) !== undefined;
    if (mapped === "" || lists.has(name) || isDeclared) return [];
    return { name: name.trim(), key: bareName(mapped), values };
  });
}

/** A name that only the time of an event has. A users or a tracks table may well have a `date`. */
export const EVENT_TIME =
  /^(?:(?:played|listened|streamed|scrobbled)(?:at|on|time)?|(?:play|listen|stream|event)(?:ts|date|datetime|timestamp)|eventtime)(?:utc)?$/;

/** Names that mark a column of events' names whatever its values are, since those may all be a team's own. */
export const EVENT_NAME = /^event(?:name|type)?$/;

/** What each role's column is usually called, the surest names first. */
const NAMES = {
  user: [/^userid$/, USER_COLUMN],
  trackId: [
    /^trackid$/,
    /^(?:properties|spotify)?(?:track|song|item|content|media|recording)(?:id|key|uuid|uri)$/,
  ],
  title: [/^track$/, /^(?:properties)?(?:track|song)(?:name|title)?$/],
  artist: [/^artist$/, /^(?:properties|track)?(?:artist|performer|subtitle)s?0?(?:names?)?$/],
  time: [
    /^timestamp$/,
    EVENT_TIME,
    /^(?:ts|uts|when|datetime|time|date|day|week|(?:start|started|end|ended|created|occurred)(?:at|time))(?:utc)?$/,
  ],
  duration: [
    /^(?:msplayed|listened)$/,
    /(?:ms|millis|seconds|secs?|time)(?:played|listened)|(?:play|listen|stream)(?:ed|ing)?(?:duration|time|ms|sec)/,
    /duration|length$|seconds|secs$|^(?:ms|played)$/,
  ],
  event: [
    /^(?:event|kind|eventtype)$/,
    /^(?:action|activity|interaction|type|event|status|outcome)(?:name|type)?$/,
  ],
  skip: [/^(?:is|was)?(?:skip|skipped|completed)$/],
  variant: [
    /^(?:ab|test|exp|experiment)?(?:group|arm|bucket|version|variation|variant|treatment|condition)(?:id|name)?$/,
  ],
  score: [/^score$/, /^(?:rating|satisfaction|csat|nps|answer|response)(?:score)?$/],
};

/** Times that tell of a user or a track, and not of an event. */
const OTHER_TIME = /added|release|birth|signup|regist|join|modified|updated|last|first|purchase|since|id$/;
/** Numbers that are not durations. */
const OTHER_NUMBER =
  /(?:id|index|number|count|year|rank|position|popularity|age)$|^(?:|n|no|nr|num|row|idx)$/;
const MOST_VARIANTS = 10;
/** Only a few values are tried, because each one that is not a time costs an exception. */
const VALUES_TRIED = 15;
const EVENT_KEYS = [...KNOWN_NAMES.map(spellingKey), "skip", "skipped", "like", "liked", "dislike"];

export interface Roles extends Partial<Record<keyof typeof NAMES, SampledColumn>> {
  /** Whether some column has no role. */
  hasOthers?: boolean;
}

function mostly({ values }: SampledColumn, holds: (value: string) => boolean): boolean {
  const first = values.slice(0, VALUES_TRIED);
  return first.filter(holds).length > first.length / 2;
}

/** Which column likely plays each part in a log, in assignments or in a survey. It only ever leads to advice. */
export function guessRoles(columns: SampledColumn[]): Roles {
  const free = new Set(columns);
  const take = (
    names: RegExp[],
    fits: (column: SampledColumn) => boolean = () => true,
  ): SampledColumn | undefined => {
    const column = names.flatMap((name) => [...free].filter(({ key }) => name.test(key))).find(fits);
    if (column) free.delete(column);
    return column;
  };
  const holdsTimes = (column: SampledColumn): boolean => mostly(column, isTime);
  const holdsAmounts = (column: SampledColumn): boolean => mostly(column, isNumber) && !holdsTimes(column);
  const roles: Roles = {
    user: take(NAMES.user),
    trackId: take(NAMES.trackId),
    artist: take(NAMES.artist),
    time: take(NAMES.time, (column) => column.values.length === 0 || holdsTimes(column)),
    duration: take(NAMES.duration, (column) => !holdsTimes(column)),
    event:
      take(NAMES.event, ({ values }) => values.some((value) => EVENT_KEYS.includes(spellingKey(value)))) ??
      take([EVENT_NAME]),
    skip: take(NAMES.skip),
    variant: take(NAMES.variant, ({ values }) => new Set(values).size <= MOST_VARIANTS),
    score: take(NAMES.score),
  };
  // Without an artist's column, `title` or `name` is as likely to be a person's.
  roles.title = take(roles.artist ? [...NAMES.title, /^(?:title|name)$/] : NAMES.title);
  roles.time ??= take([/./], (column) => !OTHER_TIME.test(column.key) && holdsTimes(column));

  const unnamed = (): SampledColumn[] =>
    [...free].filter(({ name, key }) => positionOf(name) && key.startsWith("column"));
  if (unnamed().length > 0 && !(roles.trackId ?? roles.title)) {
    const last = unnamed().slice(2).findLast(holdsAmounts);
    roles.duration ??= take([/./], (column) => column === last);
    return { ...roles, ...guessUnnamed(unnamed()) };
  }
  if (roles.time && (roles.trackId ?? roles.title))
    roles.duration ??= take([/./], (column) => !OTHER_NUMBER.test(column.key) && holdsAmounts(column));
  return { ...roles, hasOthers: free.size > 0 };
}

/**
 * Guesses the first two columns of a file with no header. If no value has a space they are ids, the user's first.
 * Otherwise they are names, and the one with fewer distinct values is the artist.
 */
function guessUnnamed(columns: SampledColumn[]): Roles {
  if (columns.length < 2) return { trackId: columns.at(0) };
  const [first, second] = columns;
  if (![...first.values, ...second.values].some((value) => value.includes(" ")))
    return { user: first, trackId: second };
  const hasFewer = new Set(first.values).size < new Set(second.values).size;
  return hasFewer ? { artist: first, title: second } : { title: first, artist: second };
}
