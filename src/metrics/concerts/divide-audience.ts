import { badInput, within } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import { requireAttribute } from "../../store/catalog/known-names.js";
import type { Reader } from "../../store/db/reader.js";
import { compareText } from "../catalog/compare-text.js";
import { genreShares } from "../taste/genre-shares.js";
import type { Listener, AudienceMember } from "./audience.js";
import { genreClusters } from "./genre-clusters.js";

export const MOST_GROUPS = 20;
export const DEFAULT_SPLIT = { count: 4, seed: 1 };
const GENRES_IN_LABEL = 3;

export interface AudienceSplit {
  count: number;
  seed: number;
  attribute?: Maybe<string>;
}

export interface Subaudience<Person> {
  label: string;
  members: Person[];
}

/** The audience's groups, largest first: by an attribute, or else by the genres of their top tracks. */
export async function divideAudience<Person extends AudienceMember>(
  reader: Reader,
  { members, listeners }: { members: Person[]; listeners: Listener[] },
  split: Maybe<AudienceSplit>,
): Promise<Subaudience<Person | Listener>[]> {
  const { count, seed, attribute }: AudienceSplit = split ?? DEFAULT_SPLIT;
  within("groups.count", count, 1, MOST_GROUPS);
  const groups =
    typeof attribute === "string"
      ? await byAttribute(reader, members, attribute)
      : (await genreClusters(listeners, count, seed)).map(named);
  groups.sort((a, b) => b.members.length - a.members.length || compareText(a.label, b.label));

  const taken = new Set<string>();
  return groups.map((group) => {
    let { label } = group;
    for (let number = 2; taken.has(label); number++) label = `${group.label} (${number})`;
    taken.add(label);
    return { ...group, label };
  });
}

/** Names a group after its leading genre, and after others that have at least half that share. */
function named(members: Listener[]): Subaudience<Listener> {
  const genres = genreShares(members.map(({ profile }) => profile));
  const leading = genres.slice(0, GENRES_IN_LABEL).filter(({ share }) => share >= genres[0].share / 2);
  return { label: leading.map(({ genre }) => genre).join(", ") || "mixed", members };
}

async function byAttribute<Person extends AudienceMember>(
  reader: Reader,
  members: Person[],
  name: string,
): Promise<Subaudience<Person>[]> {
  const keys = members.map(({ key }) => key);
  const values = await attributeValues(reader, keys, "groups.attribute", name);
  const labels = [...new Set(values.values())];
  if (labels.length === 0 || labels.length > MOST_GROUPS)
    throw badInput(
      "groups.attribute",
      name,
      `one with 1 to ${MOST_GROUPS} values in the audience, not ${labels.length}`,
    );
  return labels.map((label) => ({ label, members: members.filter(({ key }) => values.get(key) === label) }));
}

/** Each user's value of an attribute, or their `age`, if they have one. `argument` is what an error calls the name. */
export async function attributeValues(
  reader: Reader,
  users: number[],
  argument: string,
  name: string,
): Promise<Map<number, string>> {
  if (name !== "age") await requireAttribute(reader, "users", argument, name);
  const rows = await reader.rows<{ key: number; value: string | null }>(
    `select key, coalesce(attributes ->> $2, case when $2 = 'age' then age::text end) as value
     from users where key = any($1) order by id`,
    [users, name],
  );
  return new Map(rows.flatMap(({ key, value }) => (value === null ? [] : [[key, value] as const])));
}
