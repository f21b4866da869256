import { CatalogResolver } from "./catalog/catalog-resolver.js";
import { TrackResolver } from "./catalog/track-resolver.js";
import { UserResolver } from "./catalog/user-resolver.js";
import { ConcertMutations } from "./concerts/concert-mutations.js";
import { ConcertResolver } from "./concerts/concert-resolver.js";
import { ProgramResolver } from "./concerts/program-resolver.js";
import { PlanningResolver } from "./experiments/planning.js";
import { ExperimentResolver, ReadoutResolver } from "./experiments/resolvers.js";
import {
  CurveResolver,
  GroupedCurveResolver,
  TrackCurveResolver,
  UserCurveResolver,
} from "./exposure/resolvers.js";
import { GoalClusterResolver, GoalModelResolver, WeekGoalResolver } from "./goals/resolvers.js";
import { IngestResolver } from "./ingest/ingest-resolver.js";
import { LogEndResolver } from "./ingest/log-end-resolver.js";
import { ReliabilityResolver } from "./reliability/resolvers.js";
import { TasteResolver, TopTrackResolver, UserTasteResolver } from "./taste/resolvers.js";
import { SatisfactionResolver, WeekSatisfactionResolver } from "./satisfaction/resolvers.js";
import { TrendResolver } from "./trend/resolvers.js";
import { TrackLoveResolver, UserWeekResolver, UserWeeksResolver, WeeksResolver } from "./weeks/resolvers.js";
import {
  RecommenderResolver,
  UserRecommendationsResolver,
  RecommendationResolver,
} from "./recommend/resolvers.js";
import {
  ForecastModelResolver,
  UserForecastResolver,
  InterestForecastResolver,
  TrackWearOutResolver,
} from "./forecast/resolvers.js";

export const RESOLVERS = [
  CatalogResolver,
  UserResolver,
  TrackResolver,
  IngestResolver,
  LogEndResolver,

  WeeksResolver,
  UserWeeksResolver,
  UserWeekResolver,
  TrackLoveResolver,
  TrendResolver,
  GoalModelResolver,
  GoalClusterResolver,
  WeekGoalResolver,
  SatisfactionResolver,
  WeekSatisfactionResolver,

  ExperimentResolver,
  ReadoutResolver,
  PlanningResolver,

  CurveResolver,
  GroupedCurveResolver,
  UserCurveResolver,
  TrackCurveResolver,

  ReliabilityResolver,

  UserTasteResolver,
  TasteResolver,
  TopTrackResolver,
  ProgramResolver,
  ConcertResolver,
  ConcertMutations,

  RecommenderResolver,
  UserRecommendationsResolver,
  RecommendationResolver,

  ForecastModelResolver,
  UserForecastResolver,
  InterestForecastResolver,
  TrackWearOutResolver,
] as const;
