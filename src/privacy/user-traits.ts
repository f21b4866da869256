import {
  AGE_BOUNDS,
  usersByAgeBand,
  usersByAttribute,
  type Partition,
} from "../metrics/catalog/partitions.js";
import { admit } from "../metrics/experiments/standing-filter.js";
import { listedAttributes } from "../store/access/api-keys.js";
import { attributeNames } from "../store/catalog/known-names.js";
import type { Reader } from "../store/db/reader.js";
import { readEntrants } from "../store/experiments/entrants.js";
import { listExperiments } from "../store/experiments/find-experiment.js";
import { UNKNOWN, type Trait } from "./blur.js";
import { FEWEST_USERS } from "./rule.js";

/** Each further experiment halves the blocks, so older ones would soon have no users left to show. */
export const NEWEST_EXPERIMENTS = 10;

export const AGE_TRAIT = "age";
export const attributeTrait = (name: string): string => `attribute ${name}`;
export const experimentTrait = (name: string): string => `experiment ${name}`;

/** All that any public key can select users by, for the user keys below `size`. The first is blurred least. */
export async function readTraits(reader: Reader, size: number): Promise<Map<string, Trait>> {
  const traitOf = (partition: Partition): Trait => ({
    values: new Int32Array(size).map((_, user) => partition.groupOf(user)),
  });
  const traits = new Map([[AGE_TRAIT, traitOf(await usersByAgeBand(reader, AGE_BOUNDS))]]);

  const existing = await attributeNames(reader, "users");
  for (const name of await listedAttributes(reader)) {
    if (existing.includes(name))
      traits.set(attributeTrait(name), traitOf(await usersByAttribute(reader, name)));
  }

  const experiments = (await listExperiments(reader)).sort((a, b) => b.key - a.key);
  for (const experiment of experiments.slice(0, NEWEST_EXPERIMENTS)) {
    // Whoever fails the definition's filter has no variant, or the filter would cut through blocks.
    const assigned = await readEntrants(reader, experiment);
    const { entrants } = await admit(reader, assigned, experiment.definition, assigned.variants);
    const { users, variantOf, variants } = entrants;
    const values = new Int32Array(size).fill(UNKNOWN);
    users.forEach((user, index) => (values[user] = variantOf[index]));
    // A variant with too few users is always hidden. It is not counted here, or it would hide the others too.
    const sizes = variants.map(() => 0);
    for (const variant of variantOf) sizes[variant]++;
    traits.set(experimentTrait(experiment.name), {
      values,
      together: sizes.filter((size) => size >= FEWEST_USERS).length,
    });
  }
  return traits;
}
