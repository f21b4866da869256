import { afterAll, beforeAll } from "@jest/globals";
import { startServer } from "../../src/server/start-server.js";
import { upsertTracks, upsertUsers } from "../../src/store/catalog/upsert-catalog.js";
import { openStore } from "../../src/store/db/store.js";
import { removeFrom } from "../../src/store/events/edits.js";
import { EventBatch } from "../../src/store/events/event-batch.js";
import { LIVE } from "../../src/store/events/event.js";
import { removeBatch } from "../../src/store/events/remove-batch.js";
import { addEvents } from "../../src/store/events/write-events.js";
import { createDatabase } from "./database.js";

/** A server on a real, empty database of its own. */
export class Service {
  database;
  store;
  server;
  /** Sent with every request, once the store has keys. */
  headers;

  async start(options = {}) {
    this.database = await createDatabase();
    this.store = await openStore({ url: this.database.url });
    this.server = await startServer(this.store, { port: 0, host: "127.0.0.1", cache: true, ...options });
    return this;
  }

  async stop() {
    await this.server?.close();
    await this.store?.close();
    await this.database?.drop();
  }

  /** The whole answer, errors included. */
  async ask(query, variables = {}, headers = {}) {
    const response = await fetch(`${this.server.url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", ...this.headers, ...headers },
      body: JSON.stringify({ query, variables }),
    });
    return JSON.parse(await response.text());
  }

  /** The data of an answer that must have no errors. */
  async data(query, variables = {}) {
    const { data, errors } = await this.ask(query, variables);
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  /** The code and message of an answer's first error. */
  async error(query, variables = {}, headers = {}) {
    const [error] = (await this.ask(query, variables, headers)).errors ?? [];
    return error && { code: error.extensions.code, message: error.message };
  }

  addEvents(rows) {
    return this.store.write((writer) => addEvents(writer, EventBatch.of(rows)));
  }

  /** Takes back live writes, and gives how many events that changed. */
  async removeEvents(rows) {
    return (await this.store.write((writer) => removeBatch(writer, EventBatch.of(rows), removeFrom([LIVE]))))
      .changed;
  }

  addUsers(rows) {
    return this.store.write((writer) => upsertUsers(writer, rows));
  }

  addTracks(rows) {
    return this.store.write((writer) => upsertTracks(writer, rows));
  }
}

/** A service for the tests of this file or `describe` block. */
export function useService(options = {}) {
  const service = new Service();
  beforeAll(() => service.start(options));
  afterAll(() => service.stop());
  return service;
}
