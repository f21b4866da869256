import { createKeys } from "../catalog/keys.js";
import type { Writer } from "../db/writer.js";
import type { DefinitionPart } from "./compare-definitions.js";
import type { Definition } from "./definition.js";

/** One of an experiment's definitions. Its number is its position in the history, from 1. */
export interface DefinitionVersion {
  definition: Definition;
  /** Milliseconds since 1970. Null where it is not known. */
  definedAt: number | null;
  /** The parts that it changed after data had come. */
  amendments: DefinitionPart[];
}

/** A history that no other write can change until this one ends. */
export interface LockedHistory {
  experiment: number;
  /** Oldest first. */
  versions: DefinitionVersion[];
}

/** SQL for the versions of the experiment whose key is the SQL `key`, as one JSON array, oldest first. */
export function historySql(key: string): string {
  return `select coalesce(jsonb_agg(jsonb_build_object(
            'definition', definition, 'definedAt', extract(epoch from defined_at) * 1000, 'amendments', amendments
          ) order by version), '[]')
          from experiment_definitions where experiment_key = ${key}`;
}

/** Creates the experiment if need be. */
export async function lockHistory(writer: Writer, name: string): Promise<LockedHistory> {
  const [experiment] = await createKeys(writer, "experiments", [name]);
  await writer.run("select from experiments where key = $1 for update", [experiment]);
  const { versions } = await writer.row<Pick<LockedHistory, "versions">>(
    `select (${historySql("$1")}) as versions`,
    [experiment],
  );
  return { experiment, versions };
}

/** Puts a definition in force. */
export async function appendVersion(
  writer: Writer,
  { experiment, versions }: LockedHistory,
  version: DefinitionVersion,
): Promise<void> {
  const { definition, definedAt, amendments } = version;
  versions.push(version);
  await writer.run(
    `insert into experiment_definitions (experiment_key, version, definition, defined_at, amendments)
     values ($1, $2, $3, $4, $5)`,
    [
      experiment,
      versions.length,
      JSON.stringify(definition),
      definedAt === null ? null : new Date(definedAt).toISOString(),
      amendments,
    ],
  );
}
