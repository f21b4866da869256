import type { UserRange } from "../../store/events/read-rows.js";
import { Block } from "../layout/block.js";
import { keysIn, visitUsers } from "../layout/visit-users.js";
import { newCursor } from "../projections.js";
import type { Address } from "../../runtime/thread-registry.js";
import { findReducer } from "../reducer.js";
import { project } from "./project.js";

export interface PageToFold {
  range: UserRange;
  block: SharedArrayBuffer;
  /** What the task must project first. Unless it is `nothing`, the block holds timelines. */
  toProject: "nothing" | "all" | "wanted";
}

export interface FoldTask {
  reducer: Address;
  question: unknown;
  /** In order. */
  pages: PageToFold[];
  /** Oldest first. The task projects its own part of a patch that has yet to be, so that the threads share that work. */
  overlay: { block: SharedArrayBuffer; isProjected: boolean }[];
  /** Ascending; null for everyone. */
  users: Int32Array | null;
}

export interface Folded {
  partial: unknown;
  /** For each page that was projected whole, that projection. */
  projected: (SharedArrayBuffer | null)[];
  /** For each patch, the part that was projected. */
  overlayParts: (SharedArrayBuffer | null)[];
}

/** Runs a reducer over some pages. */
export async function fold(task: FoldTask): Promise<Folded> {
  const { question, pages, users } = task;
  const reducer = await findReducer(task.reducer);
  const projection = reducer.reads(question);
  const cursor = newCursor(projection);
  const folding = reducer.begin(question);
  const whole = { first: pages[0].range.first, last: pages[pages.length - 1].range.last };
  const overlayParts = task.overlay.map(({ block, isProjected }) =>
    isProjected
      ? null
      : project({ timelines: block, projection, users: keysIn(users ?? new Block(block).users, whole) }),
  );
  const overlay = task.overlay.map(({ block }, index) => new Block(overlayParts[index] ?? block));

  let nextWanted = 0;
  function visit(user: number, block: Block, position: number): void {
    if (users !== null) {
      while (nextWanted < users.length - 1 && users[nextWanted] < user) nextWanted++;
      if (users[nextWanted] !== user) return;
    }
    if (block.isEmptyAt(position)) return;
    cursor.open(block, position);
    folding.add(user, cursor);
  }

  const projected = pages.map(({ range, block, toProject }) => {
    const only = toProject === "wanted" && users ? keysIn(users, range) : null;
    const buffer = toProject === "nothing" ? block : project({ timelines: block, projection, users: only });
    visitUsers([new Block(buffer), ...overlay], range, visit);
    return toProject === "all" ? buffer : null;
  });
  return { partial: folding.end(), projected, overlayParts };
}
