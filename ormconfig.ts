import pg from "pg";
import type { DataSourceOptions } from "typeorm";
import { MIGRATIONS } from "./migrations/index.js";
import { ApiKey } from "./src/store/access/api-key.js";
import { Track } from "./src/store/catalog/track.js";
import { User } from "./src/store/catalog/user.js";
import { schemaName } from "./src/store/db/schema.js";
import { Experiment } from "./src/store/experiments/experiment.js";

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
    entities: [User, Track, Experiment, ApiKey],
    migrations: MIGRATIONS,
    // The default logger prints a failed migration among a command's output; this one only if DEBUG asks.
    logger: "debug",
    synchronize: false,
    installExtensions: false,
    extra: { types, keepAlive: true, keepAliveInitialDelayMillis: 10_000, ...driverOptions },
  };
}
