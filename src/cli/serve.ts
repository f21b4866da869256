import type { ServerOptions } from "../server/start-server.js";
import { serverCommand, serveUntilStopped } from "./serve-until-stopped.js";
import { withServedStore } from "./with-store.js";

export const command = serverCommand("serve")
  .description("serve the GraphQL API and the dashboard")
  .addHelpText("after", "\nExample:\n  reprise serve --port 4000")
  .action((options: ServerOptions) => withServedStore((store) => serveUntilStopped(store, options)));
