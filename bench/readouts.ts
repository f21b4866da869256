import { SURFACE } from "../seeds/weekly.js";
import { LONG_TAIL } from "./logs.js";
import { METRICS, readoutQuery } from "./races/readout.js";
import { withService } from "./service.js";
import { duration, medianTime, report } from "./timing.js";

const QUESTIONS = {
  "a readout, week by week": readoutQuery(`byWeek { label ${METRICS} }`),
  "a readout by country": readoutQuery(
    `breakdown(by: {field: USER_ATTRIBUTE, name: "country"}) { label ${METRICS} }`,
  ),
  "a capped readout": readoutQuery(METRICS, "capPercentile: 99"),
  "a plan": `{ planExperiment(surface: "${SURFACE}", metric: {metric: SAVES}, lift: 0.02) { usersPerVariant } }`,
  "an A/A check of 100 splits": `{ aaCheck(surface: "${SURFACE}", splits: 100) { falseVerdicts { rate } } }`,
};

/** What is asked about experiments besides the default readout, which is among the races. */
export function benchReadouts(scale: number): Promise<void> {
  return withService(LONG_TAIL, scale, async ({ ask }) => {
    for (const [name, query] of Object.entries(QUESTIONS))
      report(name, duration(await medianTime(() => ask(query), 3)));
  });
}
