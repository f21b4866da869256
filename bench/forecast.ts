import { LONG_TAIL, REGULAR, TOP_TRACK } from "./logs.js";
import { withService } from "./service.js";
import { duration, medianTime, report, timeOnce } from "./timing.js";

const FORECAST = "{ track { id } stage peakExposure wear rest { change } comingPlays { chance } }";
const WEAR_OUT = "wearOut { activeListeners share }";

const QUESTIONS = {
  "one user's forecasts": `{ user(id: "${REGULAR}") { wearingOut ${FORECAST} readyToReturn ${FORECAST} } }`,
  "a page of 100 users' forecasts": `{ users(first: 100) { nodes { wearingOut ${FORECAST} readyToReturn ${FORECAST} } } }`,
  "the top track's share past the peak": `{ track(id: "${TOP_TRACK}") { ${WEAR_OUT} } }`,
  "a page of 100 tracks' shares": `{ tracks(first: 100) { nodes { ${WEAR_OUT} } } }`,
};

export function benchForecast(scale: number): Promise<void> {
  return withService(LONG_TAIL, scale, async ({ ask }) => {
    report(
      "fitting the forecast",
      duration(await timeOnce(() => ask("mutation { fitForecast { version } }"))),
    );
    for (const [name, query] of Object.entries(QUESTIONS))
      report(name, duration(await medianTime(() => ask(query), 3)));
  });
}
