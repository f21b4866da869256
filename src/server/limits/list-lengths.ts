import { GENRES_LISTED } from "../../metrics/concerts/audience-groups.js";
import { MOST_PAIRS } from "../../metrics/concerts/contrasting-pairs.js";
import { DEFAULT_RANGE } from "../../metrics/exposure/range.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";
import { DEFINITION_PARTS } from "../../store/experiments/compare-definitions.js";
import {
  candidates,
  count,
  gapBins,
  metrics,
  page,
  playCounts,
  weeks,
  type Amount,
  type Scope,
} from "./scope.js";

/** Lists that are never longer than this, by their arguments or by their nature. */
const BOUNDED: Record<string, Amount> = {
  "AlbumConnection.nodes": page,
  "ArtistConnection.nodes": page,
  "ConcertConnection.nodes": page,
  "TrackConnection.nodes": page,
  "UserConnection.nodes": page,
  "UserWeekConnection.nodes": page,

  "Query.exposureCurves": page,
  "ExposureCurve.points": ({ range }) => count((range as Scope | null | undefined)?.last, DEFAULT_RANGE.last),

  "User.weeks": ({ last }) => count(last, 12),
  "HoldoutScore.calibration": 10,
  "SatisfactionExplanation.contributions": 4,
  "SatisfactionModel.importance": 4,

  "ExperimentDefinition.amendments": DEFINITION_PARTS.length,
  "Readout.validity": 3,
  "ReadoutPart.validity": 3,
  "VariantDecision.deterioration": 2,

  "Reliability.byPlayCount": playCounts,
  "Reliability.byGap": gapBins,
  "RecommenderEvaluation.weightings": 5,
  "User.recommendations": page,
  "User.wearingOut": page,
  "User.readyToReturn": page,
  "InterestForecast.comingPlays": page,

  "TasteProfile.mixtures": AUDIO_FEATURES.length,
  "TasteProfile.topTracks": page,
  "TasteProfile.rank": candidates,
  "ConcertProgram.ranking": candidates,
  "ConcertProgram.program": candidates,
  "ConcertProgram.pairs": (scope) => count(scope.count, 5, MOST_PAIRS),
  "AudienceGroup.ranking": candidates,
  "AudienceGroup.genres": GENRES_LISTED,
  "AnswerTally.counts": 5,
};

const VARIANTS = 3;
const GUARDRAILS = 3;
const CLUSTERS = 4;
const SONGS = 12;
const PAIRS = 5;
const GROUPS = 4;

/** The usual length of lists that are as long as the data makes them. `Meter` charges their real length. */
const USUAL: Record<string, Amount> = {
  "Overview.coveredDays": 4,
  "Overview.eventNames": 8,
  "Overview.eventProperties": 4,
  "EventProperty.values": 20,
  "Overview.models": 8,
  "Overview.surfaces": 8,
  "Overview.userAttributes": 8,
  "User.attributeHistory": 2,
  "User.plays": ({ first }) => count(first, 100),

  "UserWeek.tracks": (scope) => page(scope) / 2,
  "Query.trend": weeks,
  "Query.surveyQuestions": 2,
  "GoalModel.weeks": weeks,
  "GoalModel.clusters": CLUSTERS,
  "GoalWeek.shares": CLUSTERS,
  "LoveProfile.levels": 8,

  "Query.experiments": 4,
  "Experiment.definitions": 2,
  "Experiment.guardrails": GUARDRAILS,
  "Experiment.outcomes": 4,
  "Experiment.variants": VARIANTS,
  "ExperimentDefinition.guardrails": GUARDRAILS,
  "ExperimentDefinition.weights": VARIANTS,
  "Readout.metrics": metrics,
  "Readout.byWeek": 6,
  "Readout.breakdown": 4,
  "ReadoutPart.metrics": metrics,
  "MetricResult.variants": VARIANTS,
  "MetricResult.comparisons": VARIANTS - 1,
  "SampleRatioCheck.variants": VARIANTS,
  "Decision.variants": VARIANTS - 1,
  "VariantDecision.guardrails": GUARDRAILS,
  "AaCheck.metrics": metrics,

  // Most of a large grid is empty.
  "Reliability.cells": (scope) => (playCounts(scope) * gapBins(scope)) / 2,
  "RecommenderModel.losses": 10,
  "WeightingResult.trials": 6,
  "ForecastHoldout.calibration": 10,

  "TasteProfile.genres": 8,
  "FeatureMixture.components": 3,
  "ConcertProgram.groups": GROUPS,
  "ContrastingPair.groups": GROUPS,
  "Concert.groups": GROUPS,
  "Concert.program": SONGS,
  "Concert.pairs": PAIRS,
  "ConcertTally.songs": SONGS,
  "ConcertTally.pairs": PAIRS,
  "ConcertVisitor.songs": SONGS,
  "ConcertVisitor.pairs": PAIRS,
  "AnswerRegression.means": SONGS,
  "RandomInterceptFit.terms": 4,
};

/** Means over the schema. They are not metered, since no data makes them longer. */
const INTROSPECTION: Record<string, Amount> = {
  "__Schema.types": 250,
  "__Schema.directives": 5,
  "__Type.fields": 5,
  "__Type.inputFields": 1,
  "__Type.enumValues": 1,
  "__Type.interfaces": 1,
  "__Type.possibleTypes": 1,
  "__Field.args": 1,
  "__Directive.args": 1,
  "__Directive.locations": 4,
};

/** The length at which each list is priced before it runs, by `Type.field`. A test fails for a list that has none. */
export const LIST_LENGTHS: Partial<Record<string, Amount>> = { ...BOUNDED, ...USUAL, ...INTROSPECTION };
