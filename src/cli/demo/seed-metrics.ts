import { validDefinedMetric } from "../../metrics/definitions/named-metrics.js";
import type { Store } from "../../store/db/store.js";
import { saveDefinedMetrics } from "../../store/metrics/write-metrics.js";

const METRICS = [
  {
    name: "revenue",
    description: "What purchases came to, in euros. They have no surface, so ask on the whole log.",
    definition: { measure: { tally: "VALUE", events: { names: ["purchase"] } } },
  },
  {
    name: "saves_per_impression",
    description: "Saves for each time that a playlist's card was shown.",
    definition: { measure: { events: { names: ["save"] } }, per: { events: { names: ["impression"] } } },
  },
  {
    name: "mobile_minutes",
    description: "Minutes played on a phone.",
    definition: {
      measure: { tally: "MINUTES", events: { properties: [{ name: "platform", in: ["ios", "android"] }] } },
    },
  },
  {
    name: "minutes_per_listen",
    description: "How long a listen lasts. Split it by app_version to find a faulty release.",
    definition: {
      measure: { tally: "MINUTES", events: { listened: true } },
      per: { events: { listened: true } },
    },
  },
];

/** The metrics that the simulated service's team has named. */
export async function seedMetrics(store: Store): Promise<void> {
  await store.write((writer) => saveDefinedMetrics(writer, METRICS.map(validDefinedMetric)));
}
