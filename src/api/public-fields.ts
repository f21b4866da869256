import { listAlbums, listArtists, listTracks } from "../metrics/catalog/lists.js";
import type { Overview } from "../metrics/catalog/overview.js";
import type { PageRequest } from "../metrics/catalog/paging.js";
import type { Tally } from "../metrics/concerts/tally.js";
import type { Described } from "../metrics/experiments/describe.js";
import type { Breakdown } from "../metrics/experiments/segments.js";
import type { CurveQuestion } from "../metrics/exposure/selection.js";
import type { Cluster, GoalModel } from "../metrics/goals/goal-model.js";
import type { SeriesQuestion } from "../metrics/weeks/week-range.js";
import { publicOverview, publicTrackFilter, publicTracks } from "../privacy/catalog.js";
import { publicTally } from "../privacy/concerts.js";
import { publicCurve, publicCurves } from "../privacy/curves.js";
import {
  screenClusters,
  screenGoals,
  screenHoldout,
  screenLove,
  screenModel,
  screenScores,
  screenWearOut,
} from "../privacy/models.js";
import { publicBreakdown, publicReadout, publicWeeks, type PublicReadout } from "../privacy/readouts.js";
import { publicReliability } from "../privacy/reliability.js";
import type { PublicView } from "../privacy/rule.js";
import { publicGoalShares, publicTrend } from "../privacy/series.js";
import { requirePublicSurface } from "../privacy/surfaces.js";
import type { Maybe, TrackFilter } from "../store/catalog/filters.js";
import type { ModelCluster } from "./goals/resolvers.js";
import type { Loaders } from "./loaders.js";

/** One field of one request. `answer` runs the resolver that other keys get. */
export interface PublicCall<Source, Args, Answer> {
  view: PublicView;
  loaders: Loaders;
  source: Source;
  args: Args;
  answer: () => Promise<Answer>;
}

/** Each names the types that the schema gives its field. */
type PublicResolver = (call: PublicCall<never, never, never>) => Promise<unknown>;

interface Keyed {
  key: number;
}

/** What a public key gets in place of each field that tells of users. All the rules are in `src/privacy`. */
export const PUBLIC_FIELDS: Partial<Record<string, PublicResolver>> = {
  "Query.overview": async ({ view, answer }: PublicCall<unknown, unknown, Overview>) =>
    publicOverview(view, await answer()),
  "Query.track": async ({ view, answer }: PublicCall<unknown, unknown, Keyed | null>) => {
    const [track, known] = [await answer(), await publicTracks(view.reader)];
    return track && known.has(track.key) ? track : null;
  },
  "Query.tracks": listed(listTracks),
  "Query.artists": listed(listArtists),
  "Query.albums": listed(listAlbums),

  "Query.exposureCurve": asked(publicCurve),
  "Query.exposureCurves": asked(publicCurves),
  "Track.exposureCurve": ({ view, loaders, source, args }: PublicCall<Keyed, CurveQuestion, unknown>) =>
    loaders.publicTrackCurve(source.key, [view.attributes, args]),
  "Query.reliability": asked(publicReliability),

  "Query.trend": asked(publicTrend),
  // The team wrote the questions, so only the surface needs a check.
  "Query.surveyQuestions": screened((questions) => questions),
  "Query.goalClusters": screened(screenGoals),
  "GoalModel.clusters": async ({ source, answer }: PublicCall<GoalModel, unknown, Cluster[]>) =>
    screenClusters(await answer(), source),
  "GoalModel.weeks": ({ view, source, args }: PublicCall<GoalModel, SeriesQuestion, unknown>) =>
    publicGoalShares(view, source, args),
  "GoalCluster.surveyedSatisfaction": async ({
    loaders,
    source,
    args,
  }: PublicCall<ModelCluster, { question?: Maybe<string> }, unknown>) => {
    const { surface, version } = source.model;
    return screenScores(await loaders.goalScores([surface, version, args.question ?? null]))[source.index];
  },
  "Query.satisfactionModel": screened(screenHoldout),
  "Query.satisfactionByLove": screened(screenLove),

  "Experiment.readout": async ({
    view,
    source,
    args,
  }: PublicCall<Described, Parameters<typeof publicReadout>[2], unknown>) =>
    publicReadout(view, await source.trial(), args),
  "Readout.byWeek": ({ view, source }: PublicCall<PublicReadout, unknown, unknown>) =>
    publicWeeks(view, source),
  "Readout.breakdown": ({ view, source, args }: PublicCall<PublicReadout, { by: Breakdown }, unknown>) =>
    publicBreakdown(view, source, args.by),

  "Query.recommenderModel": screened(screenModel),
  "Query.recommenderEvaluation": screened(screenModel),
  "Query.forecastModel": screened(screenHoldout),
  "Track.wearOut": screened(screenWearOut),

  "Concert.tally": async ({ view, loaders, source, answer }: PublicCall<Keyed, unknown, Tally>) =>
    publicTally(view.reader, source.key, await loaders.concertHeadcount(source.key), await answer()),
};

/** A question that is answered another way. */
function asked(ask: (view: PublicView, args: never) => Promise<unknown>): PublicResolver {
  return ({ view, args }) => ask(view, args);
}

/** The usual answer, about a public surface if it names one, less what is hidden. */
function screened(screen: (answer: never) => unknown): PublicResolver {
  return async ({ view, args, answer }: PublicCall<unknown, { surface?: Maybe<string> }, never>) => {
    await requirePublicSurface(view.reader, args.surface);
    return screen(await answer());
  };
}

function listed(list: typeof listTracks | typeof listArtists | typeof listAlbums): PublicResolver {
  return asked(async ({ reader }, args: PageRequest & { filter?: Maybe<TrackFilter> }) =>
    list(reader, await publicTrackFilter(reader, args.filter), args),
  );
}
