import { sharedFloats, sharedIntegers } from "../../runtime/collections/shared-arrays.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { readEntrants, type Entrants } from "../../store/experiments/entrants.js";
import { requireExperiment } from "../../store/experiments/find-experiment.js";
import {
  tracksBy,
  usersByAgeBand,
  usersByAttribute,
  type Group,
  type Partition,
} from "../catalog/partitions.js";
import type { GroupRule } from "./history-choice.js";

export type GroupingField =
  "AGE_BAND" | "USER_ATTRIBUTE" | "VARIANT" | "TRACK" | "ALBUM" | "ARTIST" | "GENRE";

export interface Grouping {
  field: GroupingField;
  name?: Maybe<string>;
  ageBounds: number[];
}

interface Groups {
  rule: GroupRule;
  describe: (numbers: number[]) => Promise<(Group & { trackKey?: number })[]>;
  /** For groups that have an order of their own and are listed even when empty, how many there are. */
  fixed?: number;
}

export async function groupsOf(reader: Reader, { field, name, ageBounds }: Grouping): Promise<Groups> {
  switch (field) {
    case "AGE_BAND": {
      const bands = await usersByAgeBand(reader, ageBounds);
      return { ...ofPartition("user", bands), fixed: bands.groups.length };
    }
    case "USER_ATTRIBUTE":
      return ofPartition("user", await usersByAttribute(reader, name));
    case "VARIANT":
      return ofVariants(await readEntrants(reader, await requireExperiment(reader, "by.name", name ?? null)));
    case "TRACK":
      return { rule: { by: "track" }, describe: (keys) => describeTracks(reader, keys) };
    case "ALBUM":
      return ofPartition("track", await tracksBy(reader, "album"));
    case "ARTIST":
      return ofPartition("track", await tracksBy(reader, "artist"));
    case "GENRE":
      return ofPartition("track", await tracksBy(reader, "genre"));
  }
}

function ofPartition(by: "user" | "track", { groups, numbers }: Partition): Groups {
  return { rule: { by, numbers }, describe: describer(groups) };
}

/** Only histories that began at or after assignment count: the variant cannot have shaped the start of others. */
function ofVariants({ users, variantOf, assignedAt, variants }: Entrants): Groups {
  const numbers = sharedIntegers((users.at(-1) ?? 0) + 1);
  const notBefore = sharedFloats(numbers.length);
  users.forEach((user, position) => {
    numbers[user] = variantOf[position] + 1;
    notBefore[user] = assignedAt[position];
  });
  return {
    rule: { by: "user", numbers, notBefore },
    describe: describer(variants.map((label) => ({ label }))),
  };
}

function describer(groups: Group[]): Groups["describe"] {
  return (numbers) => Promise.resolve(numbers.map((number) => groups[number]));
}

function describeTracks(reader: Reader, keys: number[]): ReturnType<Groups["describe"]> {
  return reader.rows(
    `select id as label, artist, key as "trackKey"
     from unnest($1::integer[]) with ordinality as wanted (key, position) join tracks using (key) order by position`,
    [keys],
  );
}
