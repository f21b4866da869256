import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { LOCKS } from "../../src/store/db/locks.js";
import { deleteExperiment } from "../../src/store/experiments/delete-experiment.js";
import { saveAssignments } from "../../src/store/experiments/save-assignments.js";
import { sql } from "../support/database.js";
import { askerWith, codeOf } from "../support/public-key.js";
import { MONDAY, play } from "../support/rows.js";
import { Service } from "../support/service.js";
import { DEFINE, trialsOf } from "./trials.js";

const service = new Service();
beforeEach(() => service.start());
afterEach(() => {
  service.headers = undefined;
  return service.stop();
});
const { assign, define, experiment, readout } = trialsOf(service);

const DELETE = "mutation ($name: String!) { deleteExperiment(name: $name) }";
const remove = async (name) => (await service.data(DELETE, { name })).deleteExperiment;
const gains = (name, size, gain = 1) => assign(name, size, (n) => ({ outcomes: { gain: gain * (n % 2) } }));
const row = (userId) => ({ experiment: "old", userId, variant: "b", assignedAt: MONDAY });

/** The rows of experiments, definitions, assignments and outcomes. */
async function rowCounts() {
  const tables = ["experiments", "experiment_definitions", "assignments", "outcomes"];
  const counts = await Promise.all(tables.map((table) => sql(service.database.url, `select from ${table}`)));
  return counts.map(({ length }) => length);
}

async function untilWaiting(lock, writes = 1) {
  const waiting = `select from pg_locks where classid = ${lock} and not granted
                   and database = (select oid from pg_database where datname = current_database())`;
  while ((await sql(service.database.url, waiting)).length < writes) await sleep(10);
}

test("an experiment goes whole, others and the users stay, and its name starts afresh", async () => {
  const FIGURES = "users metrics { variants { mean } }";
  for (const name of ["old", "other"]) {
    await gains(name, 30);
    await define({ name, hypothesis: "first" });
    await define({ name, primary: { metric: { outcome: "gain" } } });
  }
  const before = await readout("old", FIGURES);
  expect([await remove("old"), await remove("old")]).toEqual([true, false]);
  expect(await rowCounts()).toEqual([1, 2, 60, 60]);
  expect(await experiment("old", `readout(cuped: true) { ${FIGURES} }`)).toBeNull();
  expect(await readout("other", FIGURES)).toEqual(before);
  expect((await service.data("{ users { totalCount } }")).users.totalCount).toBe(60);

  await gains("old", 10, 4);
  expect(await readout("old", FIGURES)).toEqual({
    users: 20,
    metrics: [{ variants: [{ mean: 2 }, { mean: 2 }] }],
  });
  expect(await experiment("old", "amended hypothesis definitions { version }")).toEqual({
    amended: false,
    hypothesis: null,
    definitions: [],
  });
});

test.each([
  ["write", LOCKS.experiments],
  ["import", LOCKS.importEnding],
])("it waits for a %s of assignments that is under way, and takes those too", async (kind, lock) => {
  await gains("old", 2);
  let removed;
  await service.store[kind](async (writer) => {
    await saveAssignments(writer, [row("late")]);
    removed = remove("old");
    await untilWaiting(lock);
  });
  expect([await removed, await rowCounts()]).toEqual([true, [0, 0, 0, 0]]);
});

test("events pass a deletion, while assignments and definitions wait and then start a new experiment", async () => {
  await gains("old", 2);
  await define({ name: "old", hypothesis: "deleted" });
  let waiting;
  await service.store.write(async (writer) => {
    await deleteExperiment(writer, "old");
    await service.addEvents([play("b0", "t", MONDAY)]);
    waiting = Promise.all([
      service.store.write((other) => saveAssignments(other, [row("late")])),
      define({ name: "old", control: "b" }),
    ]);
    await untilWaiting(LOCKS.experiments, 2);
  });
  await waiting;
  expect(await rowCounts()).toEqual([1, 1, 1, 0]);
  expect(await experiment("old", "hypothesis control")).toEqual({ hypothesis: null, control: "b" });
});

test("a redefinition that loses to a deletion, and cannot stand alone, leaves no experiment behind", async () => {
  await define({ name: "old", primary: { metric: { outcome: "gain" } } });
  let refused;
  await service.store.write(async (writer) => {
    await deleteExperiment(writer, "old");
    const guardrails = [{ metric: { outcome: "safety" }, margin: 1 }];
    refused = service.error(DEFINE, { input: { name: "old", guardrails } });
    await untilWaiting(LOCKS.experiments);
  });
  expect((await refused).message).toContain("input.primary");
  expect(await rowCounts()).toEqual([0, 0, 0, 0]);
});

test("only an admin may delete, and a public key's blocks follow", async () => {
  // A public key sees the variants of the ten newest experiments alone.
  await gains("old", 100);
  for (let n = 0; n < 10; n++) await define({ name: `newer ${n}` });
  const [analyst, anyone] = [await askerWith(service, "analyst"), await askerWith(service, "aggregates")];
  const USERS = `{ experiment(name: "old") { readout { users } } }`;
  expect(codeOf(await analyst(DELETE, { name: "old" }))).toBe("FORBIDDEN");
  expect(codeOf(await anyone(USERS))).toBe("FORBIDDEN");
  await remove("newer 0");
  expect((await anyone(USERS)).data).toEqual({ experiment: { readout: { users: 200 } } });
});
