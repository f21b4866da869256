import { inTurns } from "../../store/in-turns.js";
import type { Reader } from "../../store/reader.js";
import { scanHistories } from "../catalog/scan-histories.js";
import { countStates } from "./count-states.js";
import { DropoutCurves } from "./dropout-curves.js";
import { FullSample, type CurveOutline } from "./full-sample.js";
import { jackknifeGroups } from "./jackknife-groups.js";
import { NO_GROUP, withinRange, type GroupOf } from "./sample.js";
import type { Selection } from "./selection.js";

/** A group, by the number that `GroupOf` gives it, and the outline of its counted curve. */
export interface WantedCurve extends CurveOutline {
  group: number;
}

/**
 * The carried and corrected curves of some groups, in one pass. It is a pass of its own because they
 * need the short histories too, which are most of a usual log and which no other figure has to keep.
 */
export async function readDropoutCurves(
  reader: Reader,
  { users, tracks, range }: Selection,
  groupOf: GroupOf,
  wanted: readonly WantedCurve[],
): Promise<DropoutCurves[]> {
  const samples = wanted.map((outline) => new FullSample(outline));
  const byGroup: (FullSample[] | undefined)[] = [];
  wanted.forEach(({ group }, index) => (byGroup[group] ??= []).push(samples[index]));
  const selectedGroupOf = await withinRange(reader, range, groupOf);
  await scanHistories(reader, users, tracks, (user, words, at) => {
    const group = selectedGroupOf(user, words, at);
    const ofGroup = group === NO_GROUP ? undefined : byGroup[group];
    if (ofGroup) for (let i = 0; i < ofGroup.length; i++) ofGroup[i].add(user, words, at);
  });
  const groups = await jackknifeGroups(reader, samples);

  const results: DropoutCurves[] = [];
  // One loop over every exposure of every curve, so that neither a long curve nor many short ones hold the server up.
  function* steps(): Iterable<void> {
    for (const [index, sample] of samples.entries()) {
      const curves = new DropoutCurves(groups[index].count, sample.outline.last);
      for (const counts of countStates(sample, groups[index])) {
        curves.extend(counts);
        yield;
      }
      results.push(curves);
    }
  }
  await inTurns(steps(), () => reader.throwIfEnded());
  return results;
}
