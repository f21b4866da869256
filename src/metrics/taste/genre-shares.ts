import { compareText } from "../catalog/compare-text.js";
import type { Profile } from "./profiles.js";

export interface GenreShare {
  genre: string;
  share: number;
}

/** Each genre's share of a listener's top tracks, averaged over the listeners. The largest comes first. */
export function genreShares(profiles: Profile[]): GenreShare[] {
  const totals = new Map<string, number>();
  for (const { genres, keys } of profiles) {
    for (const [genre, tracks] of genres) totals.set(genre, (totals.get(genre) ?? 0) + tracks / keys.length);
  }
  return [...totals]
    .map(([genre, shares]) => ({ genre, share: shares / profiles.length }))
    .sort((a, b) => b.share - a.share || compareText(a.genre, b.genre));
}
