import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyInstance } from "fastify";
import { RepriseError } from "../runtime/reprise-error.js";

const POLL_MS = 20;

/**
 * Returns a function that refuses new requests and waits, for up to some seconds, for those under way.
 * Node's own `close` will not do: it waits without end for a connection that is kept alive or stalled, and cuts
 * off an answer that a slow client is still reading.
 */
export function drainable(app: FastifyInstance): (seconds: number) => Promise<void> {
  /** How many requests on each open connection have not been answered in full. */
  const unanswered = new Map<Socket, { count: number }>();
  let draining = false;

  function track(socket: Socket, response: ServerResponse): void {
    if (!unanswered.has(socket)) socket.once("close", () => unanswered.delete(socket));
    const requests = unanswered.get(socket) ?? { count: 0 };
    unanswered.set(socket, requests);
    requests.count++;
    response.once("close", () => requests.count--);
  }

  app.addHook("onRequest", ({ raw: { socket } }, reply, done) => {
    if (!socket.destroyed) track(socket, reply.raw);
    done(draining ? new RepriseError("OVERLOADED", "The server is stopping. Retry shortly.") : undefined);
  });
  app.addHook("onSend", (_, reply, payload, done) => {
    if (draining) reply.header("connection", "close");
    done(null, payload);
  });

  return async (seconds) => {
    draining = true;
    const deadline = performance.now() + 1000 * seconds;
    const isBusy = (): boolean => [...unanswered.values()].some(({ count }) => count > 0);
    while (isBusy() && performance.now() < deadline) await sleep(POLL_MS);
  };
}
