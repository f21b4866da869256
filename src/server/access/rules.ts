import type { Role } from "../../store/access/api-key.js";

/** What a field gives or does. `individuals` also covers figures from which single users could be worked out. */
export type Permission = "aggregates" | "individuals" | "ingest" | "admin" | "anyone";

export const PERMISSIONS: Record<Role, Permission[]> = {
  aggregates: ["anyone", "aggregates"],
  analyst: ["anyone", "aggregates", "individuals"],
  ingest: ["anyone", "ingest"],
  admin: ["anyone", "aggregates", "individuals", "ingest", "admin"],
};

/**
 * The fields under each permission. A type's name stands for all of its fields; types that mix permissions,
 * or that other subjects add fields to, list each one. A field with no rule is refused to everyone.
 */
const RULES: Record<Permission, string> = {
  anyone: "WriteReport",

  aggregates: `
    Query.overview Overview EventProperty DaySpan StoredModel Interval PageInfo Coefficient
    Query.track Query.tracks Query.artists Query.albums TrackConnection ArtistConnection AlbumConnection Artist Album
    Track.id Track.title Track.artist Track.album Track.genre Track.releaseDate Track.attributes
    Track.audioFeatures AudioFeatures

    Query.exposureCurve Query.exposureCurves Track.exposureCurve ExposureCurve GroupedCurve CurvePoint ProbitFit

    Query.trend TrendPoint MeanScore Query.surveyQuestions
    Query.goalClusters GoalModel GoalCluster GoalProfile GoalWeek GoalShare
    Query.satisfactionModel SatisfactionModel HoldoutScore CalibrationBin GroupImportance
    Query.satisfactionByLove SatisfactionByLove LoveProfile LoveLevel

    Query.experiment Query.experiments Experiment Objective Readout ReadoutPart ReadoutBasis
    SampleRatioCheck VariantShare VariantSummary Comparison Decision VariantDecision GuardrailCheck
    ValidityCheck DeteriorationCheck ExperimentDefinition DefinedWeight
    MetricResult.name MetricResult.usersLeftOut MetricResult.cuped MetricResult.missing MetricResult.variants
    MetricResult.comparisons MetricResult.hidden

    Query.reliability Reliability ReliabilityCell Posterior
    Query.recommenderModel RecommenderModel Query.recommenderEvaluation RecommenderEvaluation
    RankingScores RankingScore WeightingResult WeightingComparison TuningTrial
    Query.forecastModel ForecastModel ForecastHoldout ForecastBaselines ForecastBin Track.wearOut TrackWearOut

    Query.concert Query.concerts ConcertConnection ConcertPair ConcertTally AnswerTally
    SongTally.track SongTally.liking SongTally.personalization PairTally.pair PairTally.choices
    Concert.name Concert.createdAt Concert.visitors Concert.visitorsWithoutProfile Concert.program
    Concert.pairs Concert.tally`,

  individuals: `
    Query.user Query.users UserConnection User AttributePeriod Play
    Query.userWeeks UserWeekConnection UserWeek SignalCounts NormalizedMetric Baseline TrackLove WeekTrack
    SatisfactionExplanation GroupContribution
    Recommendation InterestForecast ComingPlay RestEffect
    TasteProfile FeatureMixture MixtureComponent TopTrack Concert.visitor ConcertVisitor VisitorSong VisitorPair

    MetricResult.cap Query.planExperiment ExperimentPlan Query.aaCheck AaCheck AaMetric SplitRate
    Query.concertProgram ConcertProgram RankedTrack AudienceGroup GenreShare ContrastingPair GroupPairRanks
    Concert.groups ConcertGroup Concert.evaluation SongTally.predictedRank PairTally.predictedFirst PairTally.predictedSecond
    ConcertEvaluation AnswerRegression RandomInterceptFit RegressionTerm MeanAnswer PairPredictions ChosenSongs`,

  ingest: `
    Mutation.recordEvents Mutation.upsertUsers Mutation.upsertTracks Mutation.recordAssignments
    Mutation.recordSurveys Mutation.recordRatings Mutation.recordChoices Mutation.declareLogEnd`,

  admin: `
    Mutation.eraseUser Mutation.defineExperiment Mutation.createConcert Mutation.deleteConcert
    Mutation.fitGoalClusters Mutation.fitSatisfactionModel Mutation.fitRecommender Mutation.evaluateRecommender
    Mutation.fitForecast`,
};

export const PERMISSION_OF = new Map(
  Object.entries(RULES).flatMap(([permission, names]) =>
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, permission as Permission]),
  ),
);

export function permissionFor(type: string, field: string): Permission | undefined {
  if (type.startsWith("__") || field.startsWith("__")) return "anyone";
  return PERMISSION_OF.get(`${type}.${field}`) ?? PERMISSION_OF.get(type);
}
