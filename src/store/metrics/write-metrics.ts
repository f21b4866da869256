import { isDeepStrictEqual } from "node:util";
import { In } from "typeorm";
import { badInput, quote, RepriseError } from "../../runtime/reprise-error.js";
import { LOCKS } from "../db/locks.js";
import type { Writer } from "../db/writer.js";
import { briefDefinition } from "./brief-definition.js";
import { DefinedMetric, listDefinedMetrics } from "./defined-metric.js";

/** So that one question can list them all with their warnings, within the default limit on cost. */
export const MOST_DEFINED_METRICS = 500;

/** Some metrics' names, by how each compares with the stored one of that name. */
export type Compared = Record<"absent" | "same" | "different", string[]>;

/** Keeps other writers of metrics waiting, so that what it reads stays true until this write ends. */
async function lockMetrics(writer: Writer): Promise<DefinedMetric[]> {
  await writer.lock(LOCKS.metrics, "alone");
  return listDefinedMetrics(writer);
}

function compare(stored: DefinedMetric[], metrics: DefinedMetric[]): Compared {
  const meaning = ({ description, definition }: DefinedMetric): unknown => [
    description,
    briefDefinition(definition),
  ];
  const compared: Compared = { absent: [], same: [], different: [] };
  for (const metric of metrics) {
    const found = stored.find(({ name }) => name === metric.name);
    if (!found) compared.absent.push(metric.name);
    else
      compared[isDeepStrictEqual(meaning(found), meaning(metric)) ? "same" : "different"].push(metric.name);
  }
  return compared;
}

/** A name that differs from another only in letter case is most likely meant as that one, so it is refused. */
export function refuseTwin(name: string, others: string[]): void {
  const twin = others.find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
  if (twin !== undefined)
    throw badInput("name", name, `${quote(twin)}, or a name that differs from it in more than letter case`);
}

/** Stores metrics that have different names, each in place of any that has its name. */
export async function saveDefinedMetrics(writer: Writer, metrics: DefinedMetric[]): Promise<Compared> {
  const stored = await lockMetrics(writer);
  const compared = compare(stored, metrics);
  const names = [...stored.map(({ name }) => name), ...compared.absent];
  if (names.length > MOST_DEFINED_METRICS) {
    const message = `the store would have ${names.length} defined metrics, and the limit is ${MOST_DEFINED_METRICS}; delete some first`;
    throw new RepriseError("BAD_USER_INPUT", message);
  }
  for (const name of compared.absent) refuseTwin(name, names);
  const changed = metrics.filter(({ name }) => !compared.same.includes(name));
  if (changed.length > 0)
    await writer.entities((manager) => manager.upsert(DefinedMetric, changed, ["name"]));
  return compared;
}

/** Returns how many of them there were. Keys lose them too, so that a new metric of the same name is not public. */
export async function deleteDefinedMetrics(writer: Writer, names: string[]): Promise<number> {
  await writer.lock(LOCKS.metrics, "alone");
  await writer.run(
    "update api_keys set metrics = array(select name from unnest(metrics) as name where name <> all($1)) where metrics && $1",
    [names],
  );
  const { affected } = await writer.entities((manager) => manager.delete(DefinedMetric, { name: In(names) }));
  return affected ?? 0;
}

/** How metrics compare with the stored ones, which then stay as they are until this write ends. */
export async function compareWithStored(writer: Writer, metrics: DefinedMetric[]): Promise<Compared> {
  return compare(await lockMetrics(writer), metrics);
}
