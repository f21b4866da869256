import { badInput, quote } from "../../runtime/reprise-error.js";
import type { Reader } from "../db/reader.js";
import { Experiment } from "./experiment.js";

const NAMES_QUOTED = 20;

/** In order of name, each with its history. */
export function listExperiments(reader: Reader, where: { name?: string } = {}): Promise<Experiment[]> {
  const order = { name: "ASC", history: { version: "ASC" } } as const;
  return reader.entities((manager) =>
    manager.find(Experiment, { where, relations: { history: true }, order }),
  );
}

/** TypeORM's `findOne` would take two statements, because of the relation. */
export async function findExperiment(reader: Reader, name: string): Promise<Experiment | null> {
  return (await listExperiments(reader, { name })).at(0) ?? null;
}

/** Refuses an unknown name. The error calls the input that gave it `argument`. */
export async function requireExperiment(
  reader: Reader,
  argument: string,
  name: string | null,
): Promise<Experiment> {
  const experiment = name === null ? null : await findExperiment(reader, name);
  if (experiment) return experiment;
  const names = (await listExperiments(reader)).map((known) => known.name);
  throw badInput(argument, name, `the name of an experiment (${listOf(names)})`);
}

/** Names as an error offers them. */
export function listOf(names: string[]): string {
  if (names.length === 0) return "there are none";
  return names.slice(0, NAMES_QUOTED).map(quote).join(", ") + (names.length > NAMES_QUOTED ? ", …" : "");
}
