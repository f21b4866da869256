import pg from "pg";
import type { DataSourceOptions } from "typeorm";
import { MIGRATIONS } from "./migrations/index.js";
import { ApiKey } from "./src/store/access/api-key.js";
import { Alias, Track } from "./src/store/catalog/track.js";
import { User } from "./src/store/catalog/user.js";
import { StoredConcert } from "./src/store/concerts/concert.js";
import { schemaName } from "./src/store/db/schema.js";
import { Experiment, StoredDefinition } from "./src/store/experiments/experiment.js";
import { Label } from "./src/store/experiments/label.js";
import { DefinedMetric } from "./src/store/metrics/defined-metric.js";
import { Model } from "./src/store/models/model.js";

/** Counts and versions stay far below 2^53, and a date is a day in no time zone. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.DATE, String);

/** `driverOptions` say where the server is, and go to the driver's pool as they are. */
export function ormconfig(driverOptions: pg.PoolConfig): DataSourceOptions {
  return {
    type: "postgres",
    schema: schemaName(),
    applicationName: "reprise",
    entities: [
      User,
      Track,
      Alias,
      Experiment,
      StoredDefinition,
      Label,
      DefinedMetric,
      StoredConcert,
      Model,
      ApiKey,
    ],
    migrations: MIGRATIONS,
    // The default logger prints a failed migration among a command's output; this one only if DEBUG asks.
    logger: "debug",
    synchronize: false,
    installExtensions: false,
    extra: { types, keepAlive: true, keepAliveInitialDelayMillis: 10_000, ...driverOptions },
  };
}
