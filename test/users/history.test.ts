import { join } from "node:path";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { exportStore } from "../../src/export/export-store.js";
import { selectUsersAt } from "../../src/store/catalog/users/select-users-at.js";
import { useImporter } from "../import/importer.js";
import { range } from "../support/range.js";
import { DAY, HOUR, MONDAY } from "../support/rows.js";
import { NaiveHistory } from "./naive-history.js";

const importer = useImporter();
const { service } = importer;

const iso = (time) => new Date(time).toISOString();
const PERIODS = "attributeHistory { since until age attributes }";

async function upsert(rows) {
  const { upsertUsers } = await service.data(
    "mutation ($users: [UserInput!]!) { upsertUsers(users: $users) { stored duplicates erased } }",
    { users: rows.map((row) => ({ ...row, since: row.since && iso(row.since) })) },
  );
  return upsertUsers;
}

const allUsers = async () =>
  (await service.data(`{ users { nodes { id age attributes ${PERIODS} } } }`)).users.nodes;

/** A user's periods, each as its first day and its attributes. */
async function periods(id) {
  const { user } = await service.data(`{ user(id: "${id}") { ${PERIODS} } }`);
  return user?.attributeHistory.map(({ since, attributes }) => [since?.slice(0, 10) ?? null, attributes]);
}

/** The ids that pass a filter at each time. */
async function selected(filter, times) {
  const users = await importer.rows("select key, id from users order by id");
  const sets = await service.store.read((reader) => selectUsersAt(reader, filter, times));
  return sets.map((set) => users.filter(({ key }) => set?.has(key) ?? true).map(({ id }) => id));
}

const plan = (id, since, value) => ({ id, since, attributes: { plan: value } });
const on = (...values) => ({ attributes: [{ name: "plan", in: values }] });

test("a dated row holds until the next, and the earliest also before it", async () => {
  const file =
    "user_id,since,age,plan\nann,2025-03-01,31,paid\nann,2025-01-01,30,free\nann,2025-02-01,30,free";
  expect(await importer.import(file)).toMatchObject({ kind: "users", stored: 3 });
  const [free, paid] = [{ plan: "free" }, { plan: "paid" }];
  expect(await allUsers()).toEqual([
    {
      id: "ann",
      age: 31,
      attributes: paid,
      attributeHistory: [
        { since: null, until: "2025-03-01T00:00:00.000Z", age: 30, attributes: free },
        { since: "2025-03-01T00:00:00.000Z", until: null, age: 31, attributes: paid },
      ],
    },
  ]);
  expect(await importer.import(file)).toMatchObject({ stored: 0, present: 3 });
});

test("an undated value holds until the first dated one, and a later undated one replaces them all", async () => {
  await upsert([{ id: "ann", attributes: { plan: "free", country: "FR" } }]);
  await upsert([{ id: "ann", since: MONDAY, attributes: { plan: "paid", country: "DE" } }]);
  expect(await periods("ann")).toEqual([
    [null, { plan: "free", country: "FR" }],
    ["2025-01-06", { plan: "paid", country: "DE" }],
  ]);
  await upsert([plan("ann", undefined, "family")]);
  expect(await periods("ann")).toEqual([
    [null, { plan: "family", country: "FR" }],
    ["2025-01-06", { plan: "family", country: "DE" }],
  ]);
});

test("an attribute that a later row brings did not hold before, and can be asked for once it is gone", async () => {
  await upsert([
    { id: "ann", since: MONDAY - DAY, age: 30 },
    plan("ann", MONDAY, "trial"),
    plan("ann", MONDAY + DAY, null),
  ]);
  const times = [MONDAY - 1, MONDAY, MONDAY + DAY - 1, MONDAY + DAY];
  expect(await selected(on("trial"), times)).toEqual([[], ["ann"], ["ann"], []]);
});

test("times at which the same users pass share one set", async () => {
  await upsert([
    { id: "ann", since: MONDAY, attributes: { plan: "free", country: "FR" } },
    { id: "ann", since: MONDAY + 2 * DAY, attributes: { plan: "paid", country: "FR" } },
  ]);
  const days = range(4).map((day) => MONDAY + day * DAY);
  const distinct = async (filter) => [
    ...new Set(await service.store.read((reader) => selectUsersAt(reader, filter, days))),
  ];
  expect(await distinct(null)).toEqual([null]);
  expect(await distinct({ attributes: [{ name: "country", in: ["FR"] }] })).toHaveLength(1);
  expect(await distinct(on("free"))).toHaveLength(2);
});

test("any rows in any writes give the naive history, and so does their export", async () => {
  const NAMES = ["plan", "constructor"];
  const times = range(5).map((day) => MONDAY + day * DAY);
  const value = fc.constantFrom("a", "b", null);
  const row = fc.record(
    {
      id: fc.constantFrom("ann", "bo", "cy"),
      since: fc.constantFrom(undefined, ...times.slice(1)),
      age: fc.constantFrom(0, 30, null),
      attributes: fc.dictionary(fc.constantFrom(...NAMES), value, { noNullPrototype: true }),
    },
    { requiredKeys: ["id", "since"] },
  );
  const writes = fc.array(fc.array(row, { minLength: 1, maxLength: 8 }), { minLength: 1, maxLength: 5 });
  const filters = [
    on("a"),
    { minAge: 0 },
    { minAge: 30, ...on("a", "b") },
    { ids: ["ann", "bo"], ...on("b") },
  ];
  const anchor = { id: "anchor", attributes: { plan: "a" } };
  // The naive model reads attributes by name, so it is given them without a prototype.
  const bare = (row) => ({ ...row, attributes: Object.assign(Object.create(null), row.attributes) });
  let run = 0;

  async function check(batches) {
    await importer.empty();
    const naive = new NaiveHistory();
    for (const rows of [[anchor], ...batches]) {
      await upsert(rows);
      naive.write(rows.map(bare));
      expect(await upsert(rows)).toEqual({ stored: 0, duplicates: rows.length, erased: 0 });
    }
    const users = await allUsers();
    expect(users.map(({ id }) => id)).toEqual(naive.ids);
    for (const { id, attributeHistory, ...latest } of users) {
      expect(latest).toEqual(naive.descriptionAt(id, NAMES, Infinity));
      for (const time of times) {
        const period = attributeHistory.find(({ until }) => until === null || Date.parse(until) > time);
        expect({ age: period.age, attributes: period.attributes }).toEqual(
          naive.descriptionAt(id, NAMES, time),
        );
      }
    }
    for (const filter of filters)
      expect(await selected(filter, times)).toEqual(
        times.map((time) => naive.ids.filter((id) => naive.passes(id, filter, time))),
      );

    const stored = () =>
      importer.rows(
        "select id, since::text, fields from user_history join users on key = user_key order by 1, 2",
      );
    const [folder, before] = [join(importer.folder, `export ${++run}`), await stored()];
    await exportStore(service.store, folder);
    expect(await importer.importPath(folder)).toMatchObject([{ parts: [{ kind: "users", stored: 0 }] }]);
    await importer.empty();
    await importer.importPath(folder);
    expect([await allUsers(), await stored()]).toEqual([users, before]);
  }
  await fc.assert(fc.asyncProperty(writes, check), { seed: 14, numRuns: 30 });
}, 120_000);

test("writers of one new user at once lose no row", async () => {
  await Promise.all(range(8).map((day) => upsert([plan("ann", MONDAY + day * DAY, `p${day}`)])));
  expect((await periods("ann")).map(([, { plan }]) => plan)).toEqual(range(8).map((day) => `p${day}`));
  expect(await allUsers()).toMatchObject([{ attributes: { plan: "p7" } }]);
});

test("an undated row never undoes a dated one of its own file, however far apart they are", async () => {
  const file = `user_id,since,plan\nann,2025-01-06,paid\n${"bo,,free\n".repeat(100_000)}ann,,free`;
  expect(await importer.import(file)).toMatchObject({ stored: 3 });
  expect(await periods("ann")).toEqual([
    [null, { plan: "free" }],
    ["2025-01-06", { plan: "paid" }],
  ]);
  expect(await importer.import(file)).toMatchObject({ stored: 0 });
});

test("a since that is no time is refused, and can be kept as an attribute", async () => {
  const file = "user_id,since\nann,the start";
  expect(await importer.problems(file)).toEqual([
    expect.stringMatching(/since is "the start"; .*pass --map since=attributes\.since/),
  ]);
  await importer.import(file, { map: [["since", "attributes.since"]] });
  expect(await periods("ann")).toEqual([[null, { since: "the start" }]]);
  await expect(upsert([plan("ann", Date.now() + 2 * DAY, "paid")])).rejects.toThrow(
    /users\[0\]\.since is .*a day from now/,
  );
});

test("rows that 0.1.0 stored with since as an attribute become a history once their columns are cleared", async () => {
  await upsert([{ id: "ann", attributes: { since: "2025-03-01", plan: "paid" } }]);
  await importer.import("user_id,attributes.since,plan\nann,,");
  await importer.import("user_id,since,plan\nann,2025-01-01,free\nann,2025-03-01,paid");
  expect(await periods("ann")).toEqual([
    [null, { plan: "free" }],
    ["2025-03-01", { plan: "paid" }],
  ]);
});

const erase = (id) => service.data(`mutation { eraseUser(id: "${id}") }`);

test("an erasure takes the history and keeps it out, even a row that a fast clock dated", async () => {
  const rows = [
    plan("ann", undefined, "free"),
    plan("ann", MONDAY, "paid"),
    plan("ann", Date.now() + HOUR, "family"),
  ];
  await upsert(rows);
  await erase("ann");
  expect(await importer.rows("select from user_history")).toEqual([]);
  expect(await upsert([...rows, plan("ann", Date.now() + 2 * HOUR, "new")])).toEqual({
    stored: 1,
    duplicates: 0,
    erased: 3,
  });
  expect(await periods("ann")).toEqual([[null, { plan: "new" }]]);
});

test("an export's erasure leaves only what is dated after it", async () => {
  await erase("ann");
  const folder = join(importer.folder, "export");
  await exportStore(service.store, folder);
  await importer.empty();
  await upsert([
    { id: "ann", age: 30 },
    { id: "ann", since: MONDAY, attributes: { country: "FR" } },
    plan("ann", Date.now() + HOUR, "new"),
  ]);
  await importer.importPath(folder);
  expect(await allUsers()).toMatchObject([{ age: null, attributeHistory: [{ age: null }] }]);
  expect(await importer.users()).toEqual([{ id: "ann", age: null, attributes: { plan: "new" } }]);
});
