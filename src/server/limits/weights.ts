import { WEEK } from "../../store/calendar.js";

/** The arguments of a field and of the fields around it, the nearest of each name. They are unchecked. */
export type Scope = Record<string, unknown>;

/** What a field costs besides its values. The unit is one value in an answer, which takes about a microsecond. */
export interface Weight {
  /** The length of its list. Left out, its own `first` or `last`, else `USUAL_ROWS`. */
  rows?: (scope: Scope) => number;
  /** Work for each of its parents. */
  each?: number | ((scope: Scope) => number);
  /** Work that all of its parents share, through a loader. */
  once?: number;
}

export const USUAL_ROWS = 8;

/** One pass over a rollup of a log of ten million events. */
const SCAN = 15_000;
const CURVE = 300;
const FIT = 20 * SCAN;

/** A count from a client, kept within the bounds past which its own field refuses it by name. */
export function count(value: unknown, usual: number, most = 1000): number {
  return typeof value === "number" ? Math.min(Math.max(value, 0), most) : usual;
}

function length(list: unknown, usual: number): number {
  return Array.isArray(list) ? list.length : usual;
}

function weeks({ from, to }: Scope): number {
  const [start, end] = [from, to].map((day) => (typeof day === "string" ? Date.parse(day) : NaN));
  return Number.isNaN(start) ? 12 : count(((end || Date.now()) - start) / WEEK + 1, 12, 1100);
}

const page = ({ first }: Scope): number => count(first, 20);
const metrics = (scope: Scope): number => Math.min(length(scope.metrics, 10), 50);
const candidates = (scope: Scope): number => length(scope.candidates, 1);
const rows = (number: number): Weight => ({ rows: () => number });
const gapBins = ({ binsPerDecade }: Scope): number => 6 * count(binsPerDecade, 5, 20) + 2;
const playCounts = ({ maxPlayCount }: Scope): number => count(maxPlayCount, 50);

/** By `Type.field`, or by a field's name on any type. */
export const WEIGHTS: Partial<Record<string, Weight>> = {
  nodes: { rows: page },
  totalCount: { each: SCAN / 3 },
  "Overview.users": { each: SCAN / 3 },
  "Query.users": { each: 2000 },
  "Query.tracks": { each: 2000 },
  "Query.artists": { each: SCAN / 3 },
  "Query.albums": { each: SCAN / 3 },
  "User.plays": { rows: () => 100, once: 1000 },

  "Query.exposureCurve": { each: SCAN },
  "Query.exposureCurves": { each: (scope) => 2 * SCAN + (CURVE * page(scope)) / 3 },
  exposureCurve: { each: CURVE, once: SCAN },
  points: { rows: ({ range }) => count((range as Scope | null | undefined)?.last, 40) },

  "Query.userWeeks": { each: SCAN / 3 },
  "User.weeks": { once: 2000 },
  "UserWeek.tracks": { rows: ({ first }) => count(first, 50) / 2, once: 2000 },
  "UserWeek.satisfactionExplanation": { each: 500 },
  "Query.trend": { rows: weeks, each: (scope) => SCAN * (1 + weeks(scope) / 50) },
  "GoalModel.weeks": { rows: weeks, each: 2 * SCAN },
  "GoalCluster.surveyedSatisfaction": { once: SCAN },
  "Query.satisfactionByLove": { each: 2 * SCAN },

  "Query.experiments": rows(4),
  "Experiment.readout": { each: (scope) => 2 * SCAN + 1000 * metrics(scope) },
  metrics: { rows: metrics },
  variants: rows(3),
  comparisons: rows(2),
  validity: rows(3),
  "VariantDecision.deterioration": rows(2),
  "Readout.decision": { each: 3 * SCAN },
  "Readout.byWeek": { each: 6 * SCAN },
  "Readout.breakdown": { each: 2 * SCAN },
  "Query.planExperiment": { each: 2 * SCAN },
  "Query.aaCheck": { each: FIT },

  "Query.reliability": { each: 2 * SCAN },
  // Most of a large grid is empty.
  "Reliability.cells": {
    rows: (scope) => (playCounts(scope) * gapBins(scope)) / 2,
    each: (scope) => 10 * playCounts(scope) * gapBins(scope),
  },
  "Reliability.byPlayCount": { rows: playCounts },
  "Reliability.byGap": { rows: gapBins },
  "User.recommendations": { each: 500, once: 2000 },
  "User.forecast": { each: 200, once: 2000 },
  "User.wearingOut": { each: 500, once: 2000 },
  "User.readyToReturn": { each: 500, once: 2000 },
  "InterestForecast.comingPlays": { each: ({ first }) => 20 * count(first, 10) },
  "Track.wearOut": { each: 5000, once: SCAN },

  "User.taste": { each: 500, once: 2000 },
  "TasteProfile.rank": { rows: candidates },
  "Query.concertProgram": { each: FIT / 2 },
  ranking: { rows: candidates },
  "ConcertProgram.program": { rows: candidates },
  "ConcertProgram.groups": { each: 4 * SCAN },
  "ConcertProgram.pairs": { each: 4 * SCAN },
  "Concert.tally": { each: SCAN },
  "Concert.groups": { each: SCAN },
  "Concert.evaluation": { each: 2 * SCAN },

  "Mutation.fitGoalClusters": { each: FIT },
  "Mutation.fitSatisfactionModel": { each: FIT },
  "Mutation.fitRecommender": { each: FIT },
  "Mutation.evaluateRecommender": { each: FIT },
  "Mutation.fitForecast": { each: FIT },
  "Mutation.createConcert": { each: FIT },

  "__Schema.types": rows(250),
  "__Type.fields": rows(5),
  "__Type.inputFields": rows(1),
  "__Type.enumValues": rows(1),
  "__Type.interfaces": rows(1),
  "__Type.possibleTypes": rows(1),
  "__Field.args": rows(1),
};
