import { reduce } from "../../engine/reduce.js";
import { inTurns } from "../../runtime/in-turns.js";
import type { Reader } from "../../store/db/reader.js";
import { COUNTED_HISTORIES } from "./counted-histories.js";
import type { GroupRule } from "./history-choice.js";
import { visitColumns } from "./history-list.js";
import { Sample } from "./sample.js";
import { choiceOf, type Selection } from "./selection.js";

/** The sample of each group that has a counted history, by its number, in one pass. */
export async function gatherSamples(
  reader: Reader,
  selection: Selection,
  groups: GroupRule,
): Promise<Map<number, Sample>> {
  const { range, users } = selection;
  const choice = await choiceOf(reader, selection, groups);
  const partials = await reduce(reader, COUNTED_HISTORIES, { choice, range }, users);

  const samples = new Map<number, Sample>();
  await inTurns(partials, (partial) =>
    visitColumns(partial, (history, index) => {
      let sample = samples.get(partial.groups[index]);
      if (!sample) samples.set(partial.groups[index], (sample = new Sample(range)));
      sample.addCounted(partial.users[index], history);
    }),
  );
  await inTurns(partials, ({ endings: { firsts, seconds, counts } }) =>
    firsts.forEach((group, index) => samples.get(group)?.addEndings(seconds[index], counts[index])),
  );
  return samples;
}
