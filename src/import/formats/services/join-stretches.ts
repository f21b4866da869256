import type { Song } from "./songs.js";

/** A player resumes a little before or after the place where it paused. */
const RESUME_TOLERANCE_MS = 3000;
const LONGEST_SCRUB_MS = 300_000;

/** Unbroken playback of part of a song. Times are in milliseconds since 1970; positions, into the song. */
export interface Stretch {
  song: Song;
  startedAt: number;
  msPlayed: number;
  fromPosition: number;
  toPosition: number;
  endedBy: "pause" | "scrub" | "other";
}

function continues(before: Stretch, next: Stretch): boolean {
  if (before.song.id !== next.song.id) return false;
  if (before.endedBy === "other") return false;
  if (Math.abs(next.fromPosition - before.toPosition) <= RESUME_TOLERANCE_MS) return true;
  const moved = before.endedBy === "scrub" || next.fromPosition > 0;
  return moved && next.startedAt - (before.startedAt + before.msPlayed) <= LONGEST_SCRUB_MS;
}

/**
 * Joins stretches into plays. After a pause or a scrub, the next stretch is the same play if it is of the
 * same song and either resumes where that stopped, however much later, or soon goes on from another place.
 */
export function joinStretches(stretches: Stretch[]): Pick<Stretch, "song" | "startedAt" | "msPlayed">[] {
  const inOrder = stretches.toSorted(
    (a, b) =>
      a.startedAt - b.startedAt ||
      a.msPlayed - b.msPlayed ||
      a.fromPosition - b.fromPosition ||
      (a.song.id + a.endedBy < b.song.id + b.endedBy ? -1 : 1),
  );
  const plays: ReturnType<typeof joinStretches> = [];
  inOrder.forEach((stretch, at) => {
    const { song, startedAt, msPlayed } = stretch;
    const before = at > 0 ? inOrder[at - 1] : undefined;
    const isRepeatedRow =
      before?.song.id === song.id && before.startedAt === startedAt && before.msPlayed === msPlayed;
    if (isRepeatedRow) return;
    if (before && continues(before, stretch)) plays[plays.length - 1].msPlayed += msPlayed;
    else plays.push({ song, startedAt, msPlayed });
  });
  return plays;
}
