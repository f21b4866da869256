import { readTotals } from "../../engine/read-totals.js";
import { DAY, isoDay } from "../../runtime/calendar.js";
import { attributeNames } from "../../store/catalog/known-names.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage } from "../coverage/coverage.js";
import { listProperties, type EventProperty } from "./properties.js";
import { namesInUse, readEnds } from "./usage.js";

/** The functions run only for the fields that are asked for. */
export interface Overview {
  events: () => Promise<number>;
  listens: () => Promise<number>;
  skips: () => Promise<number>;
  firstEventAt: () => Promise<Date | null>;
  lastEventAt: () => Promise<Date | null>;
  declaredEnd: Date | null;
  users: () => Promise<number>;
  tracks: () => Promise<number>;
  logEnd: () => Promise<Date | null>;
  settledFrom: () => Promise<string | null>;
  coveredDays: () => Promise<{ from: string; to: string; days: number }[]>;
  surfaces: () => Promise<string[]>;
  eventNames: () => Promise<string[]>;
  eventProperties: () => Promise<EventProperty[]>;
  userAttributes: () => Promise<string[]>;
  models: () => Promise<{ kind: string; surface: string | null; version: number }[]>;
}

export async function overview(reader: Reader): Promise<Overview> {
  const count = async (table: string): Promise<number> =>
    (await reader.row<{ count: number }>(`select count(*) from ${table}`)).count;
  const { declaredEnd } = await reader.state();
  return {
    events: async () => (await readTotals(reader)).events,
    listens: async () => (await readTotals(reader)).listens,
    skips: async () => (await readTotals(reader)).skips,
    firstEventAt: async () => (await readEnds(reader))?.first ?? null,
    lastEventAt: async () => (await readEnds(reader))?.last ?? null,
    declaredEnd,
    users: () => count("users"),
    tracks: () => count("tracks"),
    async logEnd() {
      const { end } = await readCoverage(reader);
      return Number.isFinite(end) ? new Date(end) : null;
    },
    async settledFrom() {
      const { settledFrom } = await readCoverage(reader);
      return Number.isFinite(settledFrom) ? isoDay(settledFrom) : null;
    },
    coveredDays: async () =>
      (await readCoverage(reader)).spans.map(({ first, last }) => ({
        from: isoDay(DAY * first),
        to: isoDay(DAY * last),
        days: last - first + 1,
      })),
    surfaces: () => namesInUse(reader, "contexts"),
    eventNames: () => namesInUse(reader, "event_names"),
    eventProperties: () => listProperties(reader),
    userAttributes: () => attributeNames(reader, "users"),
    models: () =>
      reader.rows(
        `select kind, nullif(surface, '') as surface, max(version) as version from models
         group by kind, models.surface order by kind, models.surface`,
      ),
  };
}
