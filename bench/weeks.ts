import { SURFACE } from "../seeds/weekly.js";
import { LONG_TAIL, REGULAR } from "./logs.js";
import { TREND_FIELDS } from "./races/trends.js";
import { withService, type Service } from "./service.js";
import { duration, medianTime, report, timeOnce } from "./timing.js";

const ON_PLAYLIST = `surface: "${SURFACE}"`;
export const FIT_SATISFACTION = `mutation { fitSatisfactionModel(${ON_PLAYLIST}, question: "this_week") { version } }`;

const ONE_USER = `{ user(id: "${REGULAR}") { weeks(${ON_PLAYLIST}) {
  week complete counts { listens skips saves playlistAdds artistViews albumViews downstream }
  normalized(signal: SAVES) { value baseline { mean standardDeviation weeks } zScore ratio }
  trackLove { max sum topTrack { id } } tracks { track { id } love counts { listens } } goalCluster { goal }
  predictedSatisfaction satisfactionExplanation { base contributions { group value } } surveyedSatisfaction } } }`;

const SATISFACTION_TREND = `{ trend(metric: {metric: SATISFACTION}, ${ON_PLAYLIST}) ${TREND_FIELDS} }`;

/** A smaller log has too few answers to its survey for a model. */
const LEAST_SCALE = 0.01;

export async function benchWeeks(scale: number): Promise<void> {
  const oneUser = (service: Service): Promise<number> => medianTime(() => service.ask(ONE_USER), 101);
  const onTenth = await withService(LONG_TAIL, Math.max(LEAST_SCALE, scale / 10), async (service) => {
    await service.ask(FIT_SATISFACTION);
    return oneUser(service);
  });
  await withService(LONG_TAIL, scale, async (service) => {
    const time = async (name: string, query: string): Promise<void> =>
      report(name, duration(await medianTime(() => service.ask(query))));
    await service.ask(FIT_SATISFACTION);
    const onWhole = await oneUser(service);
    report(
      "one user's weeks, every field",
      `${duration(onWhole)}, on a tenth of the log ${duration(onTenth)}`,
      {
        text: "no longer",
        met: onWhole <= onTenth,
      },
    );
    report(
      "trend of satisfaction, a new model",
      duration(await timeOnce(() => service.ask(SATISFACTION_TREND))),
    );
    await time("the same with no week changed", SATISFACTION_TREND);
    await time("goals' shares by week", `{ goalClusters(${ON_PLAYLIST}) { weeks { shares { share } } } }`);
    await time("satisfaction by love", `{ satisfactionByLove(${ON_PLAYLIST}) { byMax { explained } } }`);
    await time(
      "a page of 1,000 user-weeks",
      `{ userWeeks(${ON_PLAYLIST}, first: 1000) { totalCount nodes { user { id } week counts { saves } } } }`,
    );
  });
}
