import type { Projection } from "./projections.js";
import { defineReducer } from "./reducer.js";

/** Reads a projection and makes nothing of it, which leaves it in memory. */
export const LOAD = defineReducer(import.meta, {
  name: "load",
  reads: (projection: Projection) => projection,
  begin: () => ({ add: () => undefined, end: () => undefined }),
});
