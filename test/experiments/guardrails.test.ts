import { expect, test } from "@jest/globals";
import { useService } from "../support/service.js";
import { trialsOf } from "./trials.js";

const { assign, define, readout } = trialsOf(useService());

// With 100 users a side, the rule of three gives 0.03.
test.each([
  [0.05, "HELD", "SHIP"],
  [0.01, "UNDECIDED", "DONT_SHIP"],
])("with no crash on either side, a margin of %d is %s", async (margin, status, action) => {
  const name = `margin ${margin}`;
  await assign(name, 100, (n, treated) => ({ outcomes: { crashed: 0, score: (n % 2) + Number(treated) } }));
  await define({
    name,
    primary: { metric: { outcome: "score" } },
    guardrails: [{ metric: { outcome: "crashed" }, better: "LOWER", margin }],
  });
  expect(
    await readout(name, "decision { action variants { guardrails { status interval { upper } } } }"),
  ).toEqual({
    decision: { action, variants: [{ guardrails: [{ status, interval: { upper: 0.03 } }] }] },
  });
});
