import { InvalidField, validId } from "../../runtime/validation.js";
import type { Maybe } from "../catalog/filters.js";
import { RATING_QUESTIONS, SCALES, type Question } from "./visitors.js";

/** The position of a choice, from 1, is its point on the scale. */
export const CHOICES = [
  "FIRST_MUCH_MORE",
  "FIRST_A_BIT_MORE",
  "SECOND_A_BIT_MORE",
  "SECOND_MUCH_MORE",
] as const;
export type Choice = (typeof CHOICES)[number];

export interface Rating {
  userId: string;
  trackId: string;
  liking?: Maybe<number>;
  personalization?: Maybe<number>;
}

export interface PairChoice {
  userId: string;
  pair: number;
  choice: number;
}

/** What a visitor says of a song or of a pair. A question that it leaves out keeps its earlier answer. */
export interface VisitorAnswer {
  userId: string;
  about: { trackId: string } | { pair: number };
  points: [Question, number][];
}

export function ratingAnswer(rating: Rating): VisitorAnswer {
  const points = RATING_QUESTIONS.flatMap((question): VisitorAnswer["points"] => {
    const point = rating[question] ?? null;
    return point === null ? [] : [[question, validPoint(question, point, SCALES[question])]];
  });
  if (points.length === 0) throw new InvalidField("liking", null, "a rating to have it, or personalization");
  const about = { trackId: validId("trackId", rating.trackId) };
  return { userId: validId("userId", rating.userId), about, points };
}

export function choiceAnswer({ userId, pair, choice }: PairChoice): VisitorAnswer {
  const points: VisitorAnswer["points"] = [["choices", validPoint("choice", choice, SCALES.choices)]];
  return { userId: validId("userId", userId), about: { pair }, points };
}

export function validPoint(field: string, value: number, most: number): number {
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new InvalidField(field, value, `a whole number from 1 to ${most}`);
}
