import { BlockWriter } from "./layout/block.js";
import type { Projection } from "./projections.js";
import { defineReducer } from "./reducer.js";

/** Gives its users' runs as they are, in a block. */
export const COPY_USERS = defineReducer(import.meta, {
  name: "copy users",
  reads: (projection: Projection) => projection,
  begin() {
    const block = new BlockWriter();
    return { add: (_, cursor) => cursor.copyTo(block), end: () => block.finish() };
  },
});
