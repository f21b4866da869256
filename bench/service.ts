import { withDuck, type Duck } from "./duck.js";
import { logFiles, type Log } from "./log-files.js";
import { withServer, type Server, type ServerOptions } from "./server.js";
import { onCopyOfStore } from "./stores.js";

/** A simulated log, loaded by a server and at hand in DuckDB. */
export interface Service extends Server {
  /** The folders of the log's CSV files and of the store, which is a copy that is thrown away afterwards. */
  files: string;
  store: string;
  duck: Duck;
}

/** Runs `work` on a log at a share of its full size, once the server is ready. */
export async function withService<Result>(
  log: Log,
  scale: number,
  work: (service: Service) => Promise<Result>,
  options?: ServerOptions,
): Promise<Result> {
  const files = await logFiles(log, scale);
  return onCopyOfStore(files, (store) => {
    const serve = async (server: Server): Promise<Result> => {
      await server.ready();
      return withDuck(files, (duck) => work({ ...server, files, store, duck }));
    };
    return withServer(store, serve, options);
  });
}
