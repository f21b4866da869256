import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { blur, UNKNOWN } from "../../src/privacy/blur.js";

const repeat = (...runs) => runs.flatMap(([value, count]) => Array(count).fill(value));
const counts = (values) => [0, 1, 2, UNKNOWN].map((value) => values.filter((own) => own === value).length);

function blurred(given, together = undefined) {
  const values = Int32Array.from(given);
  blur([...values.keys()], [{ values, together }], () => 1);
  return counts(values);
}

test.each([
  ["parts of ten stay whole", repeat([0, 10], [1, 10], [2, 30]), [10, 10, 30, 0]],
  [
    "a small part is joined by as few of the largest as make ten",
    repeat([0, 3], [1, 10], [2, 30]),
    [0, 10, 23, 10],
  ],
  ["small parts can cover each other", repeat([0, 4], [1, 6], [2, 30]), [0, 0, 30, 10]],
  ["those without a value are a part too", repeat([UNKNOWN, 1], [1, 12], [2, 30]), [0, 12, 21, 10]],
  ["where no part can spare enough, the smallest goes", repeat([0, 1], [1, 12], [2, 15]), [0, 0, 15, 13]],
])("%s", (_, values, expected) => {
  expect(blurred(values)).toEqual(expected);
});

test("a cell shows all of an experiment's variants or none", () => {
  expect(blurred(repeat([0, 9], [1, 50], [2, 50]), 3)).toEqual([0, 0, 0, 109]);
});

test("every combination of values weighs ten or more, and a value is only ever true or unknown", () => {
  const member = fc.record({
    values: fc.array(fc.integer({ min: UNKNOWN, max: 2 }), { minLength: 3, maxLength: 3 }),
    weight: fc.integer({ min: 0, max: 12 }),
  });
  const check = (members) => {
    fc.pre(members.reduce((sum, { weight }) => sum + weight, 0) >= 10);
    const traits = [0, 1, 2].map((at) => ({
      values: Int32Array.from(members, ({ values }) => values[at]),
      together: at === 2 ? 3 : undefined,
    }));
    blur([...members.keys()], traits, (index) => members[index].weight);
    const cells = new Map();
    members.forEach(({ values, weight }, index) => {
      const shown = traits.map((trait) => trait.values[index]);
      expect(shown.filter((value, at) => value !== UNKNOWN && value !== values[at])).toEqual([]);
      cells.set(shown.join(), (cells.get(shown.join()) ?? 0) + weight);
    });
    expect(Math.min(...cells.values())).toBeGreaterThanOrEqual(10);
  };
  fc.assert(fc.property(fc.array(member, { maxLength: 200, size: "max" }), check), { seed: 1, numRuns: 200 });
});
