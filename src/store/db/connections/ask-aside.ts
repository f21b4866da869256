import type { Socket } from "node:net";
import pg from "pg";
import { byFirstRoute } from "./first-route.js";
import type { Route } from "./tls.js";

/**
 * Runs a statement on a connection of its own, for when those of the pool may all be stuck. Null if the server
 * is silent for `limitMs`. A refusal is an answer too, with no rows.
 */
export async function askAside<Row>(routes: Route[], sql: string, limitMs: number): Promise<Row[] | null> {
  let current: pg.Client | undefined;
  const timeout = AbortSignal.timeout(limitMs);
  timeout.addEventListener("abort", () => current?.connection.stream.destroy());
  const ask = async (route: Route): Promise<Row[]> => {
    const client = (current = new pg.Client({ ...route, application_name: "reprise probe" }));
    client.on("error", () => undefined);
    const connected = client.connect();
    // A question that nobody waits for any more must not keep the process alive.
    (client.connection.stream as Socket).unref();
    try {
      await connected;
      return (await client.query(sql)).rows as Row[];
    } finally {
      void client.end();
    }
  };
  return byFirstRoute(routes, ask).catch(() => (timeout.aborted ? null : []));
}
