import { attributeHistories } from "../metrics/catalog/attribute-histories.js";
import { findByKeys, findEach } from "../metrics/catalog/find.js";
import { playsOfUsers, type PlaysQuestion } from "../metrics/catalog/plays.js";
import { headcounts } from "../metrics/concerts/headcounts.js";
import { showsOf } from "../metrics/concerts/show.js";
import { curveOfEach } from "../metrics/exposure/grouped-curves.js";
import { selectHistories, type CurveQuestion } from "../metrics/exposure/selection.js";
import { comingPlaysOfEach } from "../metrics/forecast/coming-plays.js";
import { readRotations } from "../metrics/forecast/rotation.js";
import { wearOut } from "../metrics/forecast/wear-out.js";
import { GOAL_MODELS } from "../metrics/goals/goal-model.js";
import { recommendations } from "../metrics/recommend/recommendations.js";
import { satisfactionByGoal } from "../metrics/satisfaction/by-goal.js";
import { newestPredictor } from "../metrics/satisfaction/read-predictor.js";
import { surveyedScores } from "../metrics/satisfaction/surveyed-scores.js";
import { personalRankings } from "../metrics/taste/personal-rankings.js";
import { profilesOf, type Profile } from "../metrics/taste/profiles.js";
import { weeksOfUsers } from "../metrics/weeks/list-weeks.js";
import { findSurface } from "../metrics/weeks/surface.js";
import type { UserWeek } from "../metrics/weeks/user-week.js";
import { tracksOfWeeks } from "../metrics/weeks/week-tracks.js";
import { publicCurveOfEach } from "../privacy/curves.js";
import { Track } from "../store/catalog/track.js";
import { User } from "../store/catalog/user.js";
import type { Concert } from "../store/concerts/concert.js";
import { visitorsInOrder } from "../store/concerts/visitors-in-order.js";
import type { Reader } from "../store/db/reader.js";
import { batched, batchedBy, shared } from "./batching.js";

export type Loaders = ReturnType<typeof createLoaders>;

/** Every loader of a request. Users and tracks are given by key unless the name says otherwise. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the object is the list of loaders
export function createLoaders(reader: Reader) {
  return {
    userById: batched((ids: readonly string[]) => findEach(reader, User, "id", ids)),
    trackById: batched((ids: readonly string[]) => findEach(reader, Track, "id", ids)),
    user: batched((keys: readonly number[]) => findByKeys(reader, User, keys)),
    track: batched((keys: readonly number[]) => findByKeys(reader, Track, keys)),
    attributeHistory: batched((users: readonly User[]) => attributeHistories(reader, users)),
    plays: batchedBy((users, question: PlaysQuestion) => playsOfUsers(reader, users, question)),

    weeks: batchedBy(async (users, surface: string | null) =>
      weeksOfUsers(reader, users, await findSurface(reader, surface)),
    ),
    weekTracks: batched((weeks: readonly UserWeek[]) => tracksOfWeeks(reader, weeks, false)),
    topTracks: batched((weeks: readonly UserWeek[]) => tracksOfWeeks(reader, weeks, true)),
    goalModel: shared((surface: string | null) => GOAL_MODELS.find(reader, surface)),
    goalScores: shared(async ([surface, version, question]: [string | null, number, string | null]) =>
      satisfactionByGoal(reader, await GOAL_MODELS.require(reader, surface, version), question),
    ),
    predictor: shared((surface: string | null) => newestPredictor(reader, surface)),
    surveyScore: batchedBy(
      (weeks: readonly UserWeek[], [, question]: [surface: string | null, question: string | null]) =>
        surveyedScores(reader, weeks, question),
    ),

    userCurve: batchedBy(async (users, question: CurveQuestion) =>
      curveOfEach(reader, "users", users, await selectHistories(reader, question)),
    ),
    trackCurve: batchedBy(async (tracks, question: CurveQuestion) =>
      curveOfEach(reader, "tracks", tracks, await selectHistories(reader, question)),
    ),
    publicTrackCurve: batchedBy((tracks, [attributes, question]: [string[], CurveQuestion]) =>
      publicCurveOfEach({ reader, attributes }, tracks, question),
    ),

    recommendations: batchedBy((users, first: number) => recommendations(reader, users, first)),
    rotation: batched((users: readonly number[]) => readRotations(reader, users)),
    comingPlays: batchedBy(comingPlaysOfEach),
    wearOut: batched((tracks: readonly number[]) => wearOut(reader, tracks)),

    tasteProfile: batched((users: readonly number[]) => profilesOf(reader, users)),
    personalRanking: batchedBy((profiles: readonly Profile[], candidates: string[]) =>
      personalRankings(reader, profiles, candidates),
    ),
    concertShow: batched((concerts: readonly Concert[]) => showsOf(reader, concerts)),
    concertHeadcount: batched((concerts: readonly number[]) => headcounts(reader, concerts)),
    concertVisitors: batched((concerts: readonly number[]) =>
      Promise.all(concerts.map((key) => visitorsInOrder(reader, key))),
    ),
  };
}
