import { expect, test } from "@jest/globals";
import { DAY, HOUR, MONDAY, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";
import { trialsOf } from "./trials.js";
import { range } from "../support/range.js";

const service = useService();
const { assign, define, readout } = trialsOf(service);

const CHECKS = "valid validity { kind passed } metrics { comparisons { verdict } }";
const failures = ({ validity }) => validity.flatMap(({ kind, passed }) => (passed ? [] : [kind]));
const verdictOf = ({ metrics }) => metrics[0].comparisons[0].verdict;

/** 100 users a side, of whom "b" clearly wins and is safe. `timeOf` gives the nth's time of assignment. */
async function winner(name, timeOf = () => MONDAY) {
  await assign(name, 100, (n, treated) => ({
    assignedAt: timeOf(n, treated),
    outcomes: { gain: (n % 2) + 5 * treated, safety: n % 2 },
  }));
  await define({
    name,
    primary: { metric: { outcome: "gain" } },
    guardrails: [{ metric: { outcome: "safety" }, margin: 2 }],
  });
}

/** Assigns `size` users of each variant to the other one as well. */
const cross = (name, size) =>
  assign(name, size, (n, treated) => ({ assignedAt: MONDAY, userId: (treated ? "control" : "b") + n }));

async function judged(name) {
  const result = await readout(
    name,
    `${CHECKS} decision { action reason variants { guardrails { status } } }`,
  );
  const { action, reason, variants } = result.decision;
  return { reason, summary: [failures(result), verdictOf(result), action, variants[0].guardrails[0].status] };
}

const SOUND = [[], "HIGHER", "SHIP", "HELD"];
const invalid = (kind) => [[kind], "INVALID", "INVALID", "UNDECIDED"];

test("a control that is logged a week late voids the verdicts, the decision and the guardrails", async () => {
  await winner("late", (n, treated) => MONDAY + n * HOUR + (treated ? 0 : WEEK));
  const { summary, reason } = await judged("late");
  expect(summary).toEqual(invalid("ASSIGNMENT_TIMES"));
  expect(reason).toMatch(/those of "b" were assigned 7 days earlier on average.*Start all variants together/);
});

test.each([
  [
    "two hours apart with no spread",
    (_, treated) => MONDAY + treated * 2 * HOUR,
    invalid("ASSIGNMENT_TIMES"),
  ],
  ["exactly an hour apart", (_, treated) => MONDAY + treated * HOUR, SOUND],
  // Over 100 days the standard error of the gap is 4.1 days.
  ["a day apart, well within chance", (n, treated) => MONDAY + (n + treated) * DAY, SOUND],
])("mean times of assignment that are %s", async (name, timeOf, expected) => {
  await winner(name, timeOf);
  expect((await judged(name)).summary).toEqual(expected);
});

test("over 5% of users in several variants is invalid, and 5% is not", async () => {
  await winner("crossed");
  await cross("crossed", 5);
  expect((await judged("crossed")).summary).toEqual(SOUND);
  await cross("crossed", 6);
  const { summary, reason } = await judged("crossed");
  expect(summary).toEqual(invalid("SEVERAL_VARIANTS"));
  expect(reason).toMatch(/^12 of the 200 users assigned \(6%\) were seen in several.*keep their variant/);
});

test("a mismatch without weights says that an equal split was assumed, and declaring the split clears it", async () => {
  await winner("lopsided");
  await assign("lopsided", 200, () => ({ assignedAt: MONDAY }), ["control"]);
  const { summary, reason } = await judged("lopsided");
  expect(summary).toEqual(invalid("SAMPLE_RATIO"));
  expect(reason).toMatch(
    /200 in "control", 100 in "b".*An equal split was assumed.*weights of defineExperiment/,
  );

  const split = (control) =>
    define({
      name: "lopsided",
      weights: [
        { variant: "control", weight: control },
        { variant: "b", weight: 1 },
      ],
    });
  await split(9);
  expect((await judged("lopsided")).reason).toMatch(/planned split of 9 : 1 \(p < 0.001\)\. To trust/);
  await split(2);
  expect((await judged("lopsided")).summary).toEqual(SOUND);
});

test("a segment is invalid where its own times differ, and wherever its readout is", async () => {
  await service.addUsers(
    ["control", "b"].flatMap((variant) =>
      range(100).map((n) => ({ id: variant + n, attributes: { app: n < 10 ? "tv" : "web" } })),
    ),
  );
  const segments = async (name) =>
    (
      await readout(name, `breakdown(by: {field: USER_ATTRIBUTE, name: "app"}) { label ${CHECKS} }`)
    ).breakdown.map((part) => [part.label, part.valid, verdictOf(part)]);
  // Five hours for a tenth of the users is half an hour over all.
  await winner("late on tv", (n, treated) => MONDAY + (treated && n < 10 ? 5 * HOUR : 0));
  expect((await judged("late on tv")).summary).toEqual(SOUND);
  expect(await segments("late on tv")).toEqual([
    ["tv", false, "INVALID"],
    ["web", true, "HIGHER"],
  ]);
  await winner("mixed");
  await cross("mixed", 6);
  expect(await segments("mixed")).toEqual([
    ["tv", false, "INVALID"],
    ["web", false, "INVALID"],
  ]);
});

test("a filter that leaves a tidy part of a broken experiment does not make it valid", async () => {
  await winner("half late", (n, treated) => MONDAY + (n >= 50 && treated ? WEEK : 0));
  const ids = JSON.stringify(range(50).flatMap((n) => [`control${n}`, `b${n}`]));
  const part = await readout("half late", CHECKS, `users: {ids: ${ids}}`);
  expect([failures(part), verdictOf(part)]).toEqual([["ASSIGNMENT_TIMES"], "INVALID"]);
});
