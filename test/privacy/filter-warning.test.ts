import { expect, test } from "@jest/globals";
import { trialsOf } from "../experiments/trials.js";
import { askerWith } from "../support/public-key.js";
import { range } from "../support/range.js";
import { useService } from "../support/service.js";

const service = useService();
const { assign, define } = trialsOf(service);

test("a public key is warned of a filter without its attribute's name or its counts", async () => {
  await assign("e", 100, (n) => ({ outcomes: { gain: n % 2 } }));
  const users = { attributes: [{ name: "diagnosis", notIn: ["yes"] }] };
  await define({ name: "e", primary: { metric: { outcome: "gain" } }, users });
  const ask = await askerWith(service, "aggregates");
  const expectWarning = async (filterWarning) => {
    const { data } = await ask(`{ experiment(name: "e") { readout { filterWarning decision { reason } } } }`);
    const { readout } = data.experiment;
    expect(readout).toEqual({ filterWarning, decision: { reason: expect.stringContaining(filterWarning) } });
    expect(readout.decision.reason).not.toMatch(/diagnosis|29 in/);
  };
  await expectWarning(
    "The definition's filter names an attribute that no user has. An analyst key shows which.",
  );

  const flags = range(29).map((n) => ({ id: `b${n}`, attributes: { diagnosis: "yes" } }));
  await service.addUsers(flags);
  await expectWarning(
    "The users whom the definition's filter leaves out do not follow the planned split. An analyst key shows how.",
  );
});
