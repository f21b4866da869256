import { badInput, RepriseError } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Visitor } from "../../store/concerts/visitors.js";
import type { Reader } from "../../store/db/reader.js";
import { compareText } from "../catalog/compare-text.js";
import { attributeValues } from "./attribute-values.js";
import { MOST_GROUPS } from "./divide-audience.js";
import type { Responses } from "./responses.js";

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

/** A moderator as columns of a regression, for the visitors who can enter it. */
export interface Coding {
  names: string[];
  /** The value that the other terms hold for. */
  reference: string | null;
  visitors: (Responses & { columns: number[] })[];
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
  const values = await attributeValues(
    reader,
    visitors.map(({ userKey }) => userKey),
    "attribute",
    attribute,
  );
  if (values.size === 0) throw badInput("attribute", attribute, "age, or an attribute that some visitor has");
  // Two values give the same fit either way, and read better as levels.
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

/** A number is centred on its mean. A text has a column for each level but the first. */
export function code(moderator: Moderator | null, responses: Responses[]): Coding {
  if (!moderator)
    return { names: [], reference: null, visitors: responses.map((one) => ({ ...one, columns: [] })) };
  const known = responses.flatMap((one) => {
    const value = moderator.values.get(one.userKey);
    return value === undefined ? [] : { ...one, value };
  });
  if (moderator.numeric) {
    const mean = known.reduce((sum, { value }) => sum + Number(value), 0) / known.length;
    const visitors = known.map((one) => ({ ...one, columns: [Number(one.value) - mean] }));
    return { names: [moderator.name], reference: String(Number(mean.toPrecision(6))), visitors };
  }
  const levels = [...new Set(known.map(({ value }) => value))].sort(compareText);
  const others = levels.slice(1);
  return {
    names: others.map((level) => `${moderator.name}=${level}`),
    reference: levels.at(0) ?? null,
    visitors: known.map((one) => ({ ...one, columns: others.map((level) => Number(level === one.value)) })),
  };
}
