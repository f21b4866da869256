import { Ctx, FieldResolver, Float, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { satisfactionByLove } from "../../metrics/satisfaction/by-love.js";
import { explain } from "../../metrics/satisfaction/explain.js";
import { surveyQuestions } from "../../metrics/satisfaction/find-survey.js";
import { fitSatisfaction } from "../../metrics/satisfaction/fit-satisfaction.js";
import { newestPredictor } from "../../metrics/satisfaction/read-predictor.js";
import { SATISFACTION_MODELS, type Trained } from "../../metrics/satisfaction/satisfaction-model.js";
import { surveyedScores } from "../../metrics/satisfaction/surveyed-scores.js";
import { findSurface } from "../../metrics/weeks/surface.js";
import type { UserWeek as Week } from "../../metrics/weeks/user-week.js";
import { screenHoldout, screenLove } from "../../privacy/models.js";
import { orNull } from "../../stats/inference/moments.js";
import { QuestionArg, SeedArg, SurfaceArg, VersionArg } from "../arguments.js";
import type { Context } from "../context.js";
import { FIT, SCAN, STATEMENT } from "../costs.js";
import { batchedBy, shared } from "../loaders.js";
import { Policy, screened } from "../policy.js";
import { UserWeek } from "../weeks/types.js";
import { SatisfactionByLove, SatisfactionExplanation, SatisfactionModel } from "./types.js";

const loadPredictor = shared((reader, surface: string | null) => newestPredictor(reader, surface));
// The surface is among the arguments so that all the weeks of one batch are of the same surface.
const loadSurveyScore = batchedBy(
  (reader, weeks: readonly Week[], [, question]: [string | null, string | null]) =>
    surveyedScores(reader, weeks, question),
);

@Resolver(() => SatisfactionModel)
class SatisfactionResolver {
  @Policy({ access: "aggregates", publicly: screened(screenHoldout) })
  @Query(() => SatisfactionModel, {
    description: "A surface's satisfaction model. An error if none has been fitted.",
  })
  satisfactionModel(
    @SurfaceArg surface: string | null,
    @VersionArg version: number | null,
    @Ctx() { reader }: Context,
  ): Promise<SatisfactionModel> {
    return SATISFACTION_MODELS.require(reader, surface, version);
  }

  @Policy({ access: "aggregates", cost: { each: 2 * SCAN }, publicly: screened(screenLove) })
  @Query(() => SatisfactionByLove, {
    description: "Surveyed satisfaction by the week's best track, beside the same by its total.",
  })
  satisfactionByLove(
    @SurfaceArg surface: string | null,
    @QuestionArg question: string | null,
    @Ctx() { reader }: Context,
  ): Promise<SatisfactionByLove> {
    return satisfactionByLove(reader, { surface, question });
  }

  // The team wrote the questions, so only the surface needs a check for a public key.
  @Policy({
    access: "aggregates",
    rows: 2,
    cost: { eachRow: STATEMENT },
    publicly: screened((questions) => questions),
  })
  @Query(() => [String], {
    description: "The first 100 questions that a surface's surveys ask. The unnamed one is an empty text.",
  })
  async surveyQuestions(@SurfaceArg surface: string | null, @Ctx() { reader }: Context): Promise<string[]> {
    return surveyQuestions(reader, (await findSurface(reader, surface)).name);
  }

  @Policy({ access: "admin", cost: { each: FIT } })
  @Mutation(() => SatisfactionModel, {
    description:
      "Fits the trees on 100 survey responses or more, as a new version. It fits the goal clusters too if there are none.",
  })
  fitSatisfactionModel(
    @SurfaceArg surface: string | null,
    @QuestionArg question: string | null,
    @SeedArg seed: number,
    @Ctx() context: Context,
  ): Promise<SatisfactionModel> {
    return context.mutate((store) => fitSatisfaction(store, { surface, question, seed }));
  }

  @Policy({ access: "aggregates" })
  @FieldResolver(() => Int, { description: "The number of trees, chosen by early stopping." })
  trees(@Root() { forest }: Trained): number {
    return forest.trees.length;
  }
}

@Resolver(() => UserWeek)
class WeekSatisfactionResolver {
  @Policy({ access: "individuals" })
  @FieldResolver(() => Float, {
    nullable: true,
    description:
      "By the newest model, on the survey's scale. Null without a model, or for an incomplete week.",
  })
  async predictedSatisfaction(
    @Root() { surface, record, week }: Week,
    @Ctx() context: Context,
  ): Promise<number | null> {
    return orNull((await loadPredictor(context, surface.name))?.predictor.predict(record, week) ?? NaN);
  }

  @Policy({ access: "individuals", cost: { each: 500 } })
  @FieldResolver(() => SatisfactionExplanation, {
    nullable: true,
    description: "Null where `predictedSatisfaction` is.",
  })
  async satisfactionExplanation(
    @Root() week: Week,
    @Ctx() context: Context,
  ): Promise<SatisfactionExplanation | null> {
    const predictor = await loadPredictor(context, week.surface.name);
    return predictor && explain(predictor.model, week);
  }

  @Policy({ access: "individuals" })
  @FieldResolver(() => Float, {
    nullable: true,
    description: "The user's own answer about this week. Null if they gave none.",
  })
  surveyedSatisfaction(
    @Root() week: Week,
    @QuestionArg question: string | null,
    @Ctx() context: Context,
  ): Promise<number | null> {
    return loadSurveyScore(context, week, [week.surface.name, question]);
  }
}

export const SATISFACTION = [SatisfactionResolver, WeekSatisfactionResolver] as const;
