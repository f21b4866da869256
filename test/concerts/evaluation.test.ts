import { beforeAll, expect, test } from "@jest/globals";
import { useFolders } from "../support/command.js";
import { near } from "../support/near.js";
import { useService } from "../support/service.js";
import { refusal } from "./hall.js";
import { importText } from "./import-text.js";

const service = useService();
const newFolder = useFolders();

/** Each visitor's ranks of six songs, their liking of them and their choices in three pairs. A dot is no answer. */
const VISITORS = [
  { ranks: [1, 2, 3, 4, 5, 6], liking: "5443.3", choices: "123", msi: 3 },
  { ranks: [2, 1, 3, 4, 6, 5], liking: "453322", choices: "214", msi: 5 },
  { ranks: [1, 3, 2, 6, 4, 5], liking: "3.2312", choices: "1.3", msi: 2 },
  { ranks: [6, 5, 4, 3, 2, 1], liking: "545434", choices: "432", msi: 7 },
  { ranks: [1, 2, 4, 3, 5.5, 5.5], liking: "221.31", choices: "122", msi: 4 },
  { ranks: [3, 1, 2, 4, 5, 6], liking: "434423", choices: "334", msi: 4 },
  { ranks: [2, 4, 1, 5, 6, 3], liking: "344.25", choices: "241", msi: 6 },
  { ranks: [1, 2, 5, 3, 4, 6], liking: "5535.3", choices: "11.", msi: 1 },
];
const plan = (index) => (index % 2 ? "paid" : "free");

beforeAll(async () => {
  const rows = (list, line) =>
    VISITORS.flatMap((visitor, v) =>
      [...visitor[list]].map((value, at) => line(v, at, value === "." ? "" : value)),
    );
  await service.addUsers(
    VISITORS.map(({ msi }, v) => ({
      id: `v${v}`,
      age: 20 + msi,
      attributes: { plan: plan(v), msi: `${msi}`, hall: "main" },
    })),
  );
  for (const lines of [
    [
      "concert,running_order,track_id,pair",
      ...[0, 1, 2, 3, 4, 5].map((at) => `gala,${at + 1},s${at},${(at >> 1) + 1}`),
    ],
    [
      "concert,user_id,track_id,predicted_rank,group",
      ...rows("ranks", (v, at, rank) => `gala,v${v},s${at},${rank},${plan(v)}`),
    ],
    [
      "concert,user_id,track_id,liking,personalization",
      ...rows("liking", (v, at, point) => `gala,v${v},s${at},${point},${point && 3}`),
    ],
    ["concert,user_id,pair,choice", ...rows("choices", (v, at, point) => `gala,v${v},${at + 1},${point}`)],
  ]) {
    expect(await importText(service.store, newFolder(), lines)).toHaveProperty("stored");
  }
});

const question = (args, fields) => `{ concert(name: "gala") { evaluation${args} { ${fields} } } }`;
const evaluate = async (args, fields) => (await service.data(question(args, fields))).concert.evaluation;
const FIT =
  "fit { terms { name estimate standardError degreesOfFreedom } reference visitorVariance residualVariance }";

// Estimates and variances are statsmodels' MixedLM by REML; standard errors are (X'V⁻¹X)⁻¹ at those, by NumPy.
function fit(terms, visitorVariance, residualVariance, reference = null) {
  const named = terms.map(([name, estimate, standardError, degreesOfFreedom]) => ({
    name,
    estimate,
    standardError,
    degreesOfFreedom,
  }));
  return near({ terms: named, reference, visitorVariance, residualVariance }, 4);
}

test("liking is regressed on rank with an intercept for each visitor", async () => {
  expect(
    (
      await evaluate(
        "",
        `liking { responses visitors ${FIT} test: fit { slope { pValue interval { lower upper } } } }`,
      )
    ).liking,
  ).toEqual({
    responses: 43,
    visitors: 8,
    fit: fit(
      [
        ["intercept", 4.044873, 0.394811, 7],
        ["rank", -0.220461, 0.074562, 34],
      ],
      0.58237,
      0.741541,
    ),
    test: { slope: near({ pValue: 0.00561853, interval: { lower: -0.371989, upper: -0.0689318 } }, 4) },
  });
});

test.each([
  [`attribute: "plan"`, "plan"],
  ["byGroup: true", "group"],
])("with %s and its interaction, each level has its own line", async (args, name) => {
  const terms = [
    ["intercept", 3.504422, 0.536321, 6],
    ["rank", -0.192477, 0.109173, 33],
    [`${name}=paid`, 1.077758, 0.751191, 6],
    [`rank:${name}=paid`, -0.058017, 0.151031, 33],
  ];
  expect((await evaluate(`(${args}, interaction: true)`, `liking { ${FIT} }`)).liking.fit).toEqual(
    fit(terms, 0.447585, 0.759256, "free"),
  );
});

test.each([
  ["msi", "4"],
  ["age", "24"],
])("%s is a number, and enters centred on its mean", async (name, mean) => {
  const terms = [
    ["intercept", 4.041311, 0.409528, 6],
    ["rank", -0.21988, 0.074567, 34],
    [name, 0.074265, 0.170743, 6],
  ];
  expect((await evaluate(`(attribute: "${name}")`, `liking { ${FIT} }`)).liking.fit).toEqual(
    fit(terms, 0.676925, 0.741518, mean),
  );
});

test("choices are regressed on the difference in rank, and counted against the predicted song", async () => {
  const matrix =
    "predictedFirst { choseFirst choseSecond } predictedSecond { choseFirst choseSecond } ties accuracy sensitivity specificity";
  expect(await evaluate("", `choices { ${FIT} } pairPredictions { ${matrix} }`)).toEqual({
    choices: {
      fit: fit(
        [
          ["intercept", 2.244077, 0.259532, 7],
          ["rankDifference", -0.088297, 0.148044, 13],
        ],
        0.0831822,
        1.222612,
      ),
    },
    // The counts are pandas' crosstab.
    pairPredictions: {
      predictedFirst: { choseFirst: 7, choseSecond: 5 },
      predictedSecond: { choseFirst: 5, choseSecond: 4 },
      ties: 1,
      accuracy: 11 / 21,
      sensitivity: 4 / 9,
      specificity: 7 / 12,
    },
  });
});

test("the plain means are listed by rank", async () => {
  const { means } = (await evaluate("", "liking { means { predictor responses mean } }")).liking;
  expect(means.map(({ predictor }) => predictor)).toEqual([1, 2, 3, 4, 5, 5.5, 6]);
  expect(means[0]).toEqual({ predictor: 1, responses: 8, mean: (5 + 5 + 3 + 4 + 2 + 3 + 4 + 5) / 8 });
});

test("answers that are all the same have no fit", async () => {
  expect((await evaluate("", `personalization { ${FIT} noFitReason }`)).personalization).toEqual({
    fit: null,
    noFitReason: expect.stringContaining("no variation"),
  });
});

test("an attribute with one value adds no term", async () => {
  const { terms } = (await evaluate(`(attribute: "hall", interaction: true)`, `liking { ${FIT} }`)).liking
    .fit;
  expect(terms.map(({ name }) => name)).toEqual(["intercept", "rank"]);
});

test.each([
  ["(interaction: true)", "interaction needs an attribute, or byGroup."],
  [`(attribute: "plan", byGroup: true)`, 'attribute is "plan"; expected none, with byGroup'],
  [
    `(attribute: "height")`,
    'attribute is "height"; expected an attribute that users have, such as "hall", "msi", "plan"',
  ],
])("evaluation%s is refused", async (args, message) => {
  expect(await service.error(question(args, "liking { responses }"))).toEqual(refusal(message));
});
