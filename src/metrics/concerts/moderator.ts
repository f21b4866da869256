import { badInput, RepriseError } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Visitor } from "../../store/concerts/visitors.js";
import type { Reader } from "../../store/db/reader.js";
import { attributeValues, MOST_GROUPS } from "./divide-audience.js";

const NUMBER = /^[+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+)$/;

export interface EvaluationQuestion {
  attribute?: Maybe<string>;
  byGroup: boolean;
  interaction: boolean;
}

/** Something about visitors that their answers may depend on. */
export interface Moderator {
  name: string;
  /** By user key. */
  values: Map<number, string>;
  numeric: boolean;
  interaction: boolean;
}

export async function readModerator(
  reader: Reader,
  visitors: Visitor[],
  question: EvaluationQuestion,
): Promise<Moderator | null> {
  const { attribute, byGroup, interaction } = question;
  if (byGroup) {
    if (typeof attribute === "string") throw badInput("attribute", attribute, "none, with byGroup");
    const values = new Map(
      visitors.flatMap(({ userKey, group }) => (group === null ? [] : [[userKey, group] as const])),
    );
    if (values.size === 0) throw badInput("byGroup", true, "a concert whose visitors have groups");
    return checked({ name: "group", values, numeric: false, interaction });
  }
  if (typeof attribute !== "string") {
    if (interaction) throw new RepriseError("BAD_USER_INPUT", "interaction needs an attribute, or byGroup.");
    return null;
  }
  const keys = visitors.map(({ userKey }) => userKey);
  const values = await attributeValues(reader, keys, "attribute", attribute);
  if (values.size === 0) throw badInput("attribute", attribute, "age, or an attribute that some visitor has");
  // Two numbers give the same fit as two levels would, and the levels are easier to read.
  const distinct = [...new Set(values.values())];
  const numeric = distinct.length > 2 && distinct.every((value) => NUMBER.test(value));
  return checked({ name: attribute, values, numeric, interaction });
}

function checked(moderator: Moderator): Moderator {
  const levels = new Set(moderator.values.values()).size;
  if (moderator.numeric || levels <= MOST_GROUPS) return moderator;
  throw badInput(
    "attribute",
    moderator.name,
    `numbers, or at most ${MOST_GROUPS} different texts, not ${levels}`,
  );
}
