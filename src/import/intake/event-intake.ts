import type { Writer } from "../../store/db/writer.js";
import type { Addition } from "../../store/events/add-batch.js";
import type { ChangeCounts } from "../../store/events/change-counts.js";
import type { EventBatch } from "../../store/events/event-batch.js";
import { type SourceFile, stageSource } from "../../store/events/sources/add-source.js";
import { purgeSource, type Removal, removeSource } from "../../store/events/sources/remove-source.js";
import type { Intake, Saved } from "./intake.js";

/**
 * The intake of a file of events. `add` puts each in `batch`, which spills to a temporary file. `describe` runs once
 * all rows are added, and `saveMore` once they are stored.
 */
export function eventIntake(
  batch: EventBatch,
  add: Intake["add"],
  describe: () => Omit<SourceFile, "batch"> = () => ({ kind: "exact" }),
  saveMore?: (writer: Writer, addition: Addition) => Promise<void>,
): Intake {
  return {
    add,
    ...inTwoSteps(async (writer, onProgress) => {
      const finish = await stageSource(writer, { ...describe(), batch }, onProgress);
      return async () => {
        const addition = await finish();
        await saveMore?.(writer, addition);
        return reportAddition(batch, addition);
      };
    }),
    async remove(writer, onProgress, listing, force) {
      const file = { ...describe(), batch };
      if (force) return reportRemoval(batch, await purgeSource(writer, file, onProgress));
      return reportRemoval(batch, await removeSource(writer, file, listing, onProgress));
    },
    close: () => batch.close(),
  };
}

export function inTwoSteps(stage: NonNullable<Intake["stage"]>): Pick<Intake, "stage" | "save"> {
  return { stage, save: (writer, onProgress) => stage(writer, onProgress).then((finish) => finish()) };
}

export function reportAddition({ size }: EventBatch, { counts, erased }: Addition): Saved {
  const { changed, setAside } = counts;
  return {
    stored: changed,
    duplicates: size - erased - changed - setAside.account - setAside.scrobble,
    erased,
    leftOut: {
      "covered by the extended history": setAside.account,
      "another source has the same play": setAside.scrobble,
    },
    note: overlapNotes(counts).join("; "),
  };
}

function reportRemoval({ size }: EventBatch, { counts, untracedStay, isUnknown }: Removal): Saved {
  const { changed, heldElsewhere } = counts;
  const notes = overlapNotes(counts);
  if (untracedStay !== undefined) notes.push(`some events stay, as ${untracedStay}`);
  return {
    stored: changed,
    duplicates: size - changed - heldElsewhere,
    leftOut: { "stays, as another import or a live write holds it": heldElsewhere },
    note: notes.join("; "),
    isUnknown,
  };
}

function overlapNotes({ cameBack }: ChangeCounts): string[] {
  return Object.entries({ "plays from account data": cameBack.account, scrobbles: cameBack.scrobble })
    .filter(([, count]) => count !== 0)
    .map(([what, count]) => `${what} that ${count > 0 ? "came back" : "gave way to it"}: ${Math.abs(count)}`);
}
