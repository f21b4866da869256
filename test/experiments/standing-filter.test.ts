import { beforeAll, expect, test } from "@jest/globals";
import { range } from "../support/range.js";
import { DAY, MONDAY } from "../support/rows.js";
import { useService } from "../support/service.js";
import { DEFINE, playsOn, trialsOf } from "./trials.js";

const service = useService();
const { assign, define, experiment, readout } = trialsOf(service);

const primary = { metric: { metric: "LISTENS" } };
const NO_BOTS = { attributes: [{ name: "bot", notIn: ["true"] }] };
const FIGURES = "users metrics { variants { users mean } }";
const LISTENS = "metrics: [{ metric: LISTENS }], cuped: false";
const ENTRY = MONDAY + DAY;

// Each variant has 60 people, aged 20 + n, on two plans. The even ones listen twice and the odd ones four times, in both
// variants alike. "b" also has 60 bots that listen every day, and 20 more bots are seen in both variants.
const people = range(60).flatMap((n) => ["control", "b"].map((variant) => ({ id: variant + n, n })));
const bots = range(80).map((n) => `bot${n}`);

async function start(name, more = {}) {
  await assign(name, 60, () => ({ assignedAt: ENTRY }));
  await assign(name, 80, (n) => ({ userId: bots[n], assignedAt: ENTRY + 2 * +(n >= 60) }), ["b"]);
  await assign(name, 20, (n) => ({ userId: bots[60 + n], assignedAt: ENTRY + 3 }), ["control"]);
  await define({ name, primary, ...more });
}

beforeAll(async () => {
  await service.addUsers([
    ...people.map(({ id, n }) => ({ id, age: 20 + n, attributes: { plan: n % 2 ? "paid" : "free" } })),
    ...bots.map((id) => ({ id, since: MONDAY, age: 30, attributes: { plan: "free", bot: "false" } })),
    // Each is flagged at the very moment of its first assignment, and one person only afterwards.
    ...bots.map((id, n) => ({ id, since: ENTRY + 2 * +(n >= 60), attributes: { bot: "true" } })),
    { id: "b0", since: MONDAY, attributes: { bot: "false" } },
    { id: "b0", since: ENTRY + 1, attributes: { bot: "true" } },
  ]);
  await service.addEvents([
    ...people.flatMap(({ id, n }) => playsOn(id, n % 2 ? [2, 3, 4, 5] : [2, 3])),
    ...bots.flatMap((id) => playsOn(id, range(12))),
  ]);
});

const level = (users, mean) => ({
  users: 2 * users,
  metrics: [{ variants: range(2).map(() => ({ users, mean })) }],
});

test("flagged bots are out of the readout, its checks, weeks and breakdown, and of the decision", async () => {
  await start("bots in");
  await start("bots out", { users: NO_BOTS });
  const CHECKS = "valid usersInSeveralVariants usersFilteredOut filterWarning decision { action }";
  expect(await readout("bots in", CHECKS)).toEqual({
    valid: false,
    usersInSeveralVariants: 20,
    usersFilteredOut: 0,
    filterWarning: null,
    decision: { action: "INVALID" },
  });
  const parts = `byWeek { ${FIGURES} } breakdown(by: { field: USER_ATTRIBUTE, name: "plan" }) { valid ${FIGURES} }`;
  expect(await readout("bots out", `${CHECKS} ${FIGURES} ${parts}`, LISTENS)).toEqual({
    valid: true,
    usersInSeveralVariants: 0,
    usersFilteredOut: 80,
    filterWarning: expect.stringContaining(`(0 in "control", 60 in "b")`),
    decision: { action: "KEEP_RUNNING" },
    ...level(60, 3),
    byWeek: [level(60, 3)],
    breakdown: [level(30, 2), level(30, 4)].map((part) => ({ ...part, valid: true })),
  });
});

test("a question's filter narrows the definition's, and cannot bring anyone back", async () => {
  await start("both", { users: { ...NO_BOTS, maxAge: 59 } });
  const ask = (users) => readout("both", `usersFilteredOut ${FIGURES}`, `${LISTENS}, users: ${users}`);
  expect(await ask(`{ attributes: [{ name: "plan", in: ["free"] }] }`)).toEqual({
    usersFilteredOut: 80 + 2 * 20,
    ...level(20, 2),
  });
  expect((await ask(`{ ids: ["bot0", "b59", "b1"] }`)).users).toBe(1);
});

test("a flag that falls on one variant upsets the split of those who are left", async () => {
  await assign("lopsided", 60, () => ({ assignedAt: ENTRY }), ["control"]);
  await assign("lopsided", 60, (n) => ({ userId: n < 10 ? `b${n}` : bots[n], assignedAt: ENTRY }), ["b"]);
  await define({ name: "lopsided", primary, users: NO_BOTS });
  expect(await readout("lopsided", "sampleRatio { mismatch } decision { action }")).toEqual({
    sampleRatio: { mismatch: true },
    decision: { action: "INVALID" },
  });
});

/** An experiment of its own users, in which "b" gains 5. `flagged` gives how many of each variant fail the filter. */
async function flag(name, sizes, flagged, more = {}) {
  for (const [at, variant] of ["control", "b"].entries()) {
    const id = (n) => `${name} ${variant}${n}`;
    await assign(name, sizes[at], (n) => ({ userId: id(n), outcomes: { gain: (n % 2) + 5 * at } }), [
      variant,
    ]);
    await service.addUsers(range(flagged[at]).map((n) => ({ id: id(n), attributes: { bot: "true" } })));
  }
  await define({ name, primary: { metric: { outcome: "gain" } }, users: NO_BOTS, ...more });
}

const JUDGED = "valid filterWarning decision { action reason }";

test("flags on one variant hold back shipping, even where the rest still fit the split", async () => {
  await flag("afterwards", [100, 100], [0, 29]);
  const counts = expect.stringContaining(`(0 in "control", 29 in "b") do not follow the planned split`);
  expect(await readout("afterwards", JUDGED)).toEqual({
    valid: true,
    filterWarning: counts,
    decision: { action: "DONT_SHIP", reason: counts },
  });
});

// Both of two in a variant of 5% has a chance of 0.0025, although chi-squared is 38.
test.each([
  ["even", [100, 100], [12, 17]],
  ["in proportion", [600, 100], [120, 20]],
  ["too few to tell", [950, 50], [0, 2]],
])("flags that are %s hold nothing back", async (name, sizes, flagged) => {
  const weights = ["control", "b"].map((variant, at) => ({ variant, weight: sizes[at] }));
  await flag(name, sizes, flagged, { weights });
  expect(await readout(name, JUDGED)).toMatchObject({ filterWarning: null, decision: { action: "SHIP" } });
});

test("the readout and the decision warn of an attribute that nobody has, until it comes", async () => {
  await start("typo", { users: { attributes: [{ name: "robot", notIn: ["true"] }] } });
  const FIELDS = "usersFilteredOut filterWarning decision { reason }";
  const filterWarning = `No user has the attribute "robot", so the definition's condition on it leaves out nobody. Import it, or mend its name.`;
  expect(await readout("typo", FIELDS)).toEqual({
    usersFilteredOut: 0,
    filterWarning,
    decision: { reason: expect.stringContaining(filterWarning) },
  });
  await service.addUsers([{ id: "bot0", attributes: { robot: "true" } }]);
  expect(await readout("typo", FIELDS)).toMatchObject({ usersFilteredOut: 1, filterWarning: null });
});

test("after data, another filter is an amendment; its order, a hypothesis and secondary metrics are none", async () => {
  const plans = (...values) => ({ name: "plan", in: values });
  await start("amended", { users: { attributes: [plans("free", "paid"), ...NO_BOTS.attributes] } });
  for (const change of [
    { hypothesis: "More saves." },
    { secondary: [{ metric: "MINUTES" }, { metric: "LISTENS" }, { metric: "SAVES", normalized: true }] },
    { users: { attributes: [...NO_BOTS.attributes, plans("paid", "free")] } },
    { users: { minAge: 18, ...NO_BOTS } },
  ])
    await define({ name: "amended", ...change });
  const found = await experiment(
    "amended",
    `hypothesis secondary { metric } users { minAge maxAge attributes { name in notIn } }
     definitions { amendments hypothesis } readout { metrics { name } decision { reason } }`,
  );
  expect(found).toMatchObject({
    hypothesis: "More saves.",
    secondary: [{ metric: "MINUTES" }, { metric: "LISTENS" }, { metric: "SAVES (normalized)" }],
    users: { minAge: 18, maxAge: null, attributes: [{ name: "bot", in: null, notIn: ["true"] }] },
    definitions: [[], [], [], [], ["USERS"]].map((amendments, at) => ({
      amendments,
      hypothesis: at === 0 ? null : "More saves.",
    })),
    readout: { decision: { reason: expect.stringContaining("(filter on users)") } },
  });
  const names = found.readout.metrics.map(({ name }) => name);
  expect(names.slice(0, 4)).toEqual(["LISTENS", "MINUTES", "SAVES (normalized)", "SAVES"]);

  await define({ name: "amended", hypothesis: "", secondary: [], users: {} });
  expect(await experiment("amended", "hypothesis secondary { metric } users { minAge }")).toEqual({
    hypothesis: null,
    secondary: [],
    users: null,
  });
});

test.each([
  [{ users: { ids: ["b0"] } }, `"ids" is not defined`],
  [{ users: { minAge: 30, maxAge: 20 } }, "input.users.minAge"],
  [{ users: { maxAge: -1 } }, "input.users.maxAge"],
  [{ users: { attributes: [{ name: "bot" }] } }, "input.users.attributes[0] must have one of in and notIn"],
  [{ users: { attributes: [{ name: "bot", notIn: [] }] } }, "input.users.attributes[0].notIn"],
  [{ users: { attributes: [{ name: "bot", in: range(1001).map(String) }] } }, "input.users.attributes[0].in"],
  [{ users: { attributes: range(11).map(() => NO_BOTS.attributes[0]) } }, "input.users.attributes"],
  [{ secondary: [{ name: "nothing" }] }, "input.secondary[0].name"],
  [{ secondary: [{ metric: "SAVES" }, {}] }, "input.secondary[1]"],
  [{ secondary: range(51).map(() => ({ metric: "SAVES" })) }, "input.secondary"],
])("a bad definition is refused by its field: %#", async (input, text) => {
  const { message } = await service.error(DEFINE, { input: { name: "bad", ...input } });
  expect(message).toContain(text);
});
