/** V8 starts a collection, alongside the program, once arrays have grown by 64 MB since the last. */
const BALLAST_BYTES = 72 * 2 ** 20;

/**
 * Shared memory is freed only once every thread that saw it has collected its garbage, and V8 does not count that
 * memory when it decides to. Left alone, a thread that streams pages would hold on to all of them. An ordinary array
 * does count, and takes no memory as long as it is not touched.
 */
export function collectGarbage(): ArrayBuffer {
  return new ArrayBuffer(BALLAST_BYTES);
}
