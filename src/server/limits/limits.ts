import { numberSetting } from "../../runtime/settings.js";

/** Each limit's setting and default. docs/limits.md explains them. */
const SETTINGS = {
  bodyMegabytes: ["REPRISE_MAX_BODY_MB", 8],
  tokens: ["REPRISE_MAX_TOKENS", 15_000],
  fields: ["REPRISE_MAX_FIELDS", 1000],
  depth: ["REPRISE_MAX_DEPTH", 12],
  cost: ["REPRISE_MAX_COST", 1_000_000],
  rate: ["REPRISE_MAX_RATE", 200],
  statementSeconds: ["REPRISE_MAX_STATEMENT_SECONDS", 30],
  waiting: ["REPRISE_MAX_WAITING", 100],
  waitSeconds: ["REPRISE_MAX_WAIT_SECONDS", 10],
  shutdownSeconds: ["REPRISE_MAX_SHUTDOWN_SECONDS", 8],
  cacheMegabytes: ["REPRISE_CACHE_MB", 64],
} as const;

export type Limits = Record<keyof typeof SETTINGS, number>;

export function readLimits(): Limits {
  return Object.fromEntries(
    Object.entries(SETTINGS).map(([limit, [name, fallback]]) => [limit, numberSetting(name, fallback)]),
  ) as Limits;
}
