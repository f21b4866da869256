import type { Writer } from "../../db/writer.js";
import { addBatch, type Addition } from "../add-batch.js";
import { ADD_FILE } from "../edits.js";
import type { EventBatch } from "../event-batch.js";
import { removeBatch } from "../remove-batch.js";
import { findUntraced, UNTRACED } from "./source.js";

/**
 * Stores the account plays of an export by Reprise 0.1.0. Its file of events repeats those that count, and those
 * copies go: they would pass for exact plays, and never give way.
 */
export async function restoreUntracedAccountPlays(writer: Writer, batch: EventBatch): Promise<Addition> {
  const addition = await addBatch(writer, batch, {
    origins: [{ kind: "account", fingerprint: UNTRACED }],
    edit: ADD_FILE,
  });
  const account = await findUntraced(writer, "account");
  const exactKeys = new Set(await writer.column<number>("select key from sources where kind = 'exact'"));
  await removeBatch(writer, batch, {
    action: "remove",
    pick: ({ stored }, setAside) =>
      stored.some((entry) => entry.source === account && !setAside.has(entry))
        ? stored.filter(({ source }) => exactKeys.has(source))
        : [],
  });
  return addition;
}
