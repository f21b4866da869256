import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { importPaths } from "../../src/import/import-paths.js";
import { FORECASTS } from "../../src/metrics/forecast/model.js";
import { GOAL_MODELS } from "../../src/metrics/goals/goal-model.js";
import { groupOfColumns } from "../../src/metrics/satisfaction/features.js";
import { SATISFACTION_MODELS } from "../../src/metrics/satisfaction/satisfaction-model.js";
import { ANSWERS, QUESTIONS, RELEASED } from "../support/released.js";
import { useService } from "../support/service.js";

const service = useService();

/** By kind, the models of 0.1.0 as this version stores them. */
let named;

/** Stores the next version, as another version of Reprise might have written it. */
const store = (kind, content) =>
  service.store.write((writer) =>
    writer.run(
      `insert into models (kind, surface, version, fitted_at, content)
       select $1, '', max(version) + 1, now(), $2 from models where kind = $1`,
      [kind, JSON.stringify(content)],
    ),
  );

beforeAll(async () => {
  for await (const { problems } of importPaths(service.store, [join(RELEASED, "export")], {}))
    expect(problems).toEqual([]);
  for (const kind of [GOAL_MODELS, SATISFACTION_MODELS, FORECASTS]) {
    const model = await service.store.read((reader) => kind.require(reader, null));
    await service.store.write((writer) => kind.save(writer, null, { ...model, features: undefined }));
  }
  const rows = await service.store.read((reader) =>
    reader.rows("select kind, content from models where version = 2"),
  );
  named = Object.fromEntries(rows.map(({ kind, content }) => [kind, content]));
});

test("a stored model has a name for each of its columns", () => {
  const { goals, satisfaction, forecast } = named;
  expect(goals.features).toEqual(["listens", "skips", "saves and playlist adds", "downstream"]);
  expect(satisfaction.goals.features).toEqual(goals.features);
  expect(new Set(satisfaction.features).size).toBe(groupOfColumns(goals).length);
  expect(new Set(forecast.features).size).toBe(forecast.coefficients.length);
});

test("models whose columns are in another order give the predictions that 0.1.0 gave", async () => {
  const { goals, satisfaction, forecast } = structuredClone(named);
  for (const { features, means, factors, centres } of [goals, satisfaction.goals])
    for (const list of [features, means, factors, ...centres]) list.reverse();
  for (const list of [satisfaction.features, forecast.features, forecast.coefficients]) list.reverse();
  for (const branch of satisfaction.forest.trees.flatMap(({ branches }) => branches))
    branch.column = satisfaction.features.length - 1 - branch.column;
  for (const [kind, content] of Object.entries({ goals, satisfaction, forecast })) await store(kind, content);
  expect(await service.ask(QUESTIONS)).toEqual(ANSWERS);
});

test.each([
  ["goals", "goalClusters", "fitGoalClusters"],
  ["satisfaction", "satisfactionModel", "fitSatisfactionModel"],
  ["forecast", "forecastModel", "fitForecast"],
])("a %s model with an unknown feature is an error until it is fitted again", async (kind, field, fit) => {
  await store(kind, { ...named[kind], features: named[kind].features.with(1, "shares") });
  expect(await service.error(`{ ${field} { version } }`)).toEqual({
    code: "MODEL_NOT_FITTED",
    message: expect.stringContaining(
      `of the ${kind} model uses the feature "shares", which this version of Reprise does not know. ` +
        `Use the Reprise that fitted it, or fit another with: reprise fit ${kind}`,
    ),
  });
  await service.data(`mutation { ${fit} { version } }`);
  expect(await service.error(`{ ${field} { version } }`)).toBeUndefined();
});
