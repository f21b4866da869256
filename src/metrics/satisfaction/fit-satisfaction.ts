import { groupBy } from "../../runtime/collections/group-by.js";
import { inTurns } from "../../runtime/in-turns.js";
import { inWorker } from "../../runtime/in-worker.js";
import { quote, RepriseError } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import type { Store } from "../../store/db/store.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { DEFAULT_CLUSTERS, findGoals, type OnStep } from "../goals/fit-goals.js";
import type { GoalCentres } from "../goals/goal-features.js";
import { GOAL_MODELS } from "../goals/goal-model.js";
import { readResponses, type Response, type Survey } from "../weeks/responses.js";
import { findSurface } from "../weeks/surface.js";
import { groupOfColumns, weekFeatures } from "./features.js";
import { findSurvey } from "./find-survey.js";
import { SATISFACTION_MODELS, type SatisfactionModel } from "./satisfaction-model.js";
import { FEWEST_USERS, TRAIN_SATISFACTION, type Examples } from "./train.js";

const FEWEST_RESPONSES = 100;
const STEPS = 4;

export interface SatisfactionOptions {
  surface?: Maybe<string>;
  question?: Maybe<string>;
  seed: number;
}

/** Fits the trees and stores them as the next version. A surface with no goal clusters gets those too. */
export async function fitSatisfaction(
  store: Store,
  { surface: name, question, seed }: SatisfactionOptions,
  onProgress?: OnStep,
): Promise<Fitted<SatisfactionModel>> {
  const { survey, byUser, storedGoals } = await store.read(async (reader) => {
    const survey = await findSurvey(reader, await findSurface(reader, name), question);
    return {
      survey,
      byUser: await responsesByUser(reader, survey),
      storedGoals: await GOAL_MODELS.find(reader, name),
    };
  });
  const surface = survey.surface.name;
  onProgress?.(1, STEPS);
  const goalModel = storedGoals ?? (await findGoals(store, { surface, k: DEFAULT_CLUSTERS, seed }));
  const goals = { centres: goalModel.centres, means: goalModel.means, factors: goalModel.factors };
  onProgress?.(2, STEPS);
  const examples = await examplesOf(byUser, goals, seed);
  onProgress?.(3, STEPS);
  const trained = await inWorker(TRAIN_SATISFACTION, examples);
  onProgress?.(4, STEPS);
  const responses = examples.targets.length;
  const lastWeek = byUser.flat().reduce((last, { week }) => Math.max(last, week), -Infinity);
  const model = { ...trained, surface, question: survey.question || null, responses, lastWeek, goals };
  return store.write(async (writer) => {
    if (!storedGoals) await GOAL_MODELS.save(writer, surface, goalModel);
    return SATISFACTION_MODELS.save(writer, surface, model);
  });
}

/** Users are in order of id, because their keys depend on the order in which the log arrived. */
async function responsesByUser(reader: Reader, survey: Survey): Promise<Response[][]> {
  const responses = await readResponses(reader, survey);
  const users = await reader.rows<{ key: number }>("select key from users where key = any($1) order by id", [
    [...new Set(responses.map(({ user }) => user))],
  ]);
  if (responses.length < FEWEST_RESPONSES || users.length < FEWEST_USERS) {
    const where = survey.surface.name
      ? `the surface ${quote(survey.surface.name)}`
      : "the whole log (no surface)";
    throw new RepriseError(
      "NOT_ENOUGH_DATA",
      `Fitting needs ${FEWEST_RESPONSES} survey responses about complete weeks, from ${FEWEST_USERS} users or more; ` +
        `${where} has ${responses.length} from ${users.length}. Add some with reprise import or recordSurveys.`,
    );
  }
  const byUser = groupBy(responses, ({ user }) => user);
  return users.map(({ key }) => byUser.get(key) ?? []);
}

async function examplesOf(byUser: Response[][], goals: GoalCentres, seed: number): Promise<Examples> {
  const responses = byUser.flat();
  const groupOfColumn = groupOfColumns(goals);
  const columns = groupOfColumn.length;
  const features = new Float64Array(columns * responses.length);
  await inTurns(responses.entries(), ([row, { record, week }]) =>
    features.set(weekFeatures(goals, record, week), row * columns),
  );
  return {
    features,
    columns,
    targets: Float64Array.from(responses, ({ score }) => score),
    users: Int32Array.from(byUser.flatMap((own, user) => own.map(() => user))),
    groupOfColumn,
    seed,
  };
}
