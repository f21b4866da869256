import { expect, test } from "@jest/globals";
import { Familiarity } from "../../src/metrics/forecast/familiarity.js";
import { Random } from "../../src/runtime/random.js";

test("familiarity is within 0.01% of its defining sum, however listens are bunched", () => {
  const random = new Random(1);
  for (let run = 0; run < 30; run++) {
    const familiarity = new Familiarity();
    const decades = 1 + 6 * random.uniform();
    let now = 450_000;
    const times = Array.from(
      { length: 1 + random.below(5000) },
      () => (now += 10 ** (decades * random.uniform() - 4)),
    );
    for (const time of times) familiarity.add(time);
    for (const at of [now, now + 30, now + 9000]) {
      const exact = times.reduce((sum, time) => sum + (at - time + 24) ** -0.5, 0);
      expect(Math.abs(familiarity.at(at) / exact - 1)).toBeLessThan(1e-4);
    }
  }
});
