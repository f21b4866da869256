import { Ctx, FieldResolver, Float, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { satisfactionByLove } from "../../metrics/satisfaction/by-love.js";
import { explain } from "../../metrics/satisfaction/explain.js";
import { surveyQuestions } from "../../metrics/satisfaction/find-survey.js";
import { fitSatisfaction } from "../../metrics/satisfaction/fit-satisfaction.js";
import { SATISFACTION_MODELS, type Trained } from "../../metrics/satisfaction/satisfaction-model.js";
import { findSurface } from "../../metrics/weeks/surface.js";
import type { UserWeek as Week } from "../../metrics/weeks/user-week.js";
import { orNull } from "../../stats/inference/moments.js";
import type { Context } from "../context.js";
import { QuestionArg, SeedArg, SurfaceArg, VersionArg } from "../weeks/arguments.js";
import { UserWeek } from "../weeks/types.js";
import { SatisfactionByLove, SatisfactionExplanation, SatisfactionModel } from "./types.js";

@Resolver(() => SatisfactionModel)
export class SatisfactionResolver {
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

  @Query(() => [String], {
    description: "The first 100 questions that a surface's surveys ask. The unnamed one is an empty text.",
  })
  async surveyQuestions(@SurfaceArg surface: string | null, @Ctx() { reader }: Context): Promise<string[]> {
    return surveyQuestions(reader, (await findSurface(reader, surface)).name);
  }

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

  @FieldResolver(() => Int, { description: "The number of trees, chosen by early stopping." })
  trees(@Root() { forest }: Trained): number {
    return forest.trees.length;
  }
}

@Resolver(() => UserWeek)
export class WeekSatisfactionResolver {
  @FieldResolver(() => Float, {
    nullable: true,
    description:
      "By the newest model, on the survey's scale. Null without a model, or for an incomplete week.",
  })
  async predictedSatisfaction(
    @Root() { surface, record, week }: Week,
    @Ctx() { loaders }: Context,
  ): Promise<number | null> {
    return orNull((await loaders.predictor(surface.name))?.predictor.predict(record, week) ?? NaN);
  }

  @FieldResolver(() => SatisfactionExplanation, {
    nullable: true,
    description: "Null where `predictedSatisfaction` is.",
  })
  async satisfactionExplanation(
    @Root() week: Week,
    @Ctx() { loaders }: Context,
  ): Promise<SatisfactionExplanation | null> {
    const predictor = await loaders.predictor(week.surface.name);
    return predictor && explain(predictor.model, week);
  }

  @FieldResolver(() => Float, {
    nullable: true,
    description: "The user's own answer about this week. Null if they gave none.",
  })
  surveyedSatisfaction(
    @Root() week: Week,
    @QuestionArg question: string | null,
    @Ctx() { loaders }: Context,
  ): Promise<number | null> {
    return loaders.surveyScore(week, [week.surface.name, question]);
  }
}
