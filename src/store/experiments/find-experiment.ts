import { badInput, quote } from "../../runtime/reprise-error.js";
import type { Reader } from "../db/reader.js";
import { Experiment } from "./experiment.js";

const NAMES_QUOTED = 20;

export function listExperiments(reader: Reader): Promise<Experiment[]> {
  return reader.entities((manager) => manager.find(Experiment, { order: { name: "ASC" } }));
}

export function findExperiment(reader: Reader, name: string): Promise<Experiment | null> {
  return reader.entities((manager) => manager.findOneBy(Experiment, { name }));
}

/** `argument` names the input that gave the name, in the error for an unknown one. */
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
