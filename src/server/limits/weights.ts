import type { Curve } from "../../metrics/exposure/curve.js";
import type { Selected } from "../selections.js";
import { gapBins, metrics, page, playCounts, weeks, type Amount } from "./scope.js";
import { mayNeedSecondPass, secondPassCost } from "./second-pass.js";

/** What a field costs besides its values. The unit is one value in an answer, which takes about a microsecond. */
export interface Weight {
  /** Work for each of its parents. */
  each?: Amount;
  /** Work that all of its parents share, through a loader. */
  once?: number | ((children: Selected[]) => number);
  /** Work for each row of its list, which is done before the number of rows is known. */
  eachRow?: Amount;
  /** Work that its children will do, as far as only its value can tell. */
  ofValue?: (value: unknown, children: Selected[]) => number;
}

/** One pass over a log of ten million events. */
const SCAN = 15_000;
const STATEMENT = 1000;
const CURVE = 300;
const FIT = 20 * SCAN;

/** A field whose value is a curve, after `scans` passes that its parents share. */
function curve(each: number, scans: number): Weight {
  return {
    each,
    once: (children) => SCAN * (scans + Number(mayNeedSecondPass(children))),
    ofValue: (value, children) => secondPassCost(value as Curve, children),
  };
}

/** By `Type.field`, or by a field's name on any type. */
export const WEIGHTS: Partial<Record<string, Weight>> = {
  totalCount: { each: SCAN / 3 },
  "Overview.users": { each: SCAN / 3 },
  "Overview.tracks": { each: SCAN / 3 },
  "Overview.surfaces": { each: STATEMENT, once: SCAN },
  "Overview.eventNames": { each: STATEMENT, once: SCAN },
  "Overview.eventProperties": { each: STATEMENT },
  "Overview.firstEventAt": { once: SCAN },
  "Overview.lastEventAt": { once: SCAN },
  "Overview.userAttributes": { each: STATEMENT },
  "Overview.models": { each: STATEMENT },
  "Overview.coveredDays": { once: STATEMENT },
  "Query.users": { each: 2000 },
  "Query.tracks": { each: 2000 },
  "Query.artists": { each: SCAN / 3 },
  "Query.albums": { each: SCAN / 3 },
  "User.attributeHistory": { each: 20, once: STATEMENT },
  "User.plays": { each: 300, once: STATEMENT },

  "Query.exposureCurve": curve(CURVE, 1),
  "User.exposureCurve": curve(CURVE, 1),
  "Track.exposureCurve": curve(CURVE, 1),
  "GroupedCurve.curve": curve(0, 0),
  "Query.exposureCurves": {
    // These two orders fit every group, not only those of the page.
    each: (scope) =>
      2 * SCAN +
      (CURVE * page(scope)) / 3 +
      (scope.orderBy === "PEAK" || scope.orderBy === "DECLINE" ? FIT : 0),
  },

  "Query.userWeeks": { each: SCAN / 3 },
  "User.weeks": { each: 20, once: 2000 },
  "UserWeek.tracks": { each: 50, once: 2000 },
  "TrackLove.topTrack": { each: 10, once: 2000 },
  "UserWeek.satisfactionExplanation": { each: 500 },
  "Query.trend": { each: (scope) => SCAN * (1 + weeks(scope) / 50) },
  "Query.surveyQuestions": { eachRow: STATEMENT },
  "GoalModel.weeks": { each: 2 * SCAN },
  "GoalCluster.surveyedSatisfaction": { once: SCAN },
  "Query.satisfactionByLove": { each: 2 * SCAN },

  "Experiment.control": { each: STATEMENT },
  "Experiment.variants": { each: STATEMENT },
  "Experiment.running": { each: STATEMENT },
  "Experiment.outcomes": { each: STATEMENT },
  "Experiment.readout": { each: (scope) => 2 * SCAN + 1000 * metrics(scope) },
  "Readout.basis": { each: 2 * STATEMENT },
  "Readout.decision": { each: 3 * SCAN },
  // A pass for each week, which counts only that week's events.
  "Readout.byWeek": { eachRow: (2 * SCAN) / 3 },
  "Readout.breakdown": { each: 2 * SCAN, eachRow: (scope) => 200 * metrics(scope) },
  "Query.planExperiment": { each: 2 * SCAN },
  "Query.aaCheck": { each: FIT },

  "Query.reliability": { each: 2 * SCAN },
  "Reliability.cells": { each: (scope) => 10 * playCounts(scope) * gapBins(scope) },
  "User.recommendations": { each: 500, once: 2000 },
  "User.forecast": { each: 200, once: 2000 },
  "User.wearingOut": { each: 500, once: 2000 },
  "User.readyToReturn": { each: 500, once: 2000 },
  "InterestForecast.comingPlays": { each: (scope) => 20 * page(scope) },
  "Track.wearOut": { each: 5000, once: SCAN },

  "User.taste": { each: 500, once: 2000 },
  "Query.concertProgram": { each: FIT / 2 },
  "ConcertProgram.groups": { each: 4 * SCAN },
  "ConcertProgram.pairs": { each: 4 * SCAN },
  "Concert.program": { each: 100, once: STATEMENT },
  "Concert.pairs": { each: 100, once: STATEMENT },
  "Concert.visitor": { each: STATEMENT },
  "Concert.tally": { each: SCAN },
  "Concert.groups": { each: SCAN },
  "ConcertGroup.tally": { each: SCAN / 10 },
  "Concert.evaluation": { each: 2 * SCAN },

  "Mutation.fitGoalClusters": { each: FIT },
  "Mutation.fitSatisfactionModel": { each: FIT },
  "Mutation.fitRecommender": { each: FIT },
  "Mutation.evaluateRecommender": { each: FIT },
  "Mutation.fitForecast": { each: FIT },
  "Mutation.createConcert": { each: FIT },
};

export function weightOf(type: string, field: string): Weight {
  return WEIGHTS[`${type}.${field}`] ?? WEIGHTS[field] ?? {};
}
