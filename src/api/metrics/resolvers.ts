import { Arg, Ctx, Mutation, Query, Resolver } from "type-graphql";
import { listMetrics, validDefinedMetric } from "../../metrics/definitions/named-metrics.js";
import { saveDefinedMetrics } from "../../store/metrics/defined-metric.js";
import type { Context } from "../context.js";
import { Optional, Required } from "../fields.js";
import { AggregateType, Policy } from "../policy.js";
import { MetricDefinition } from "./inputs.js";

@AggregateType("A metric that a question can take by its name.")
class NamedMetric {
  @Required(() => String, "As `MetricInput.name` takes it.")
  name!: string;

  @Optional(() => String, "What it means. Null if its maker gave none.")
  description!: string | null;

  @Required(() => Boolean, "Whether it comes with Reprise.")
  builtIn!: boolean;
}

@Resolver()
class MetricsResolver {
  @Policy({ access: "aggregates", rows: 40 })
  @Query(() => [NamedMetric], { description: "The built-in metrics, and then the defined ones by name." })
  metrics(@Ctx() { reader }: Context): Promise<NamedMetric[]> {
    return listMetrics(reader);
  }

  @Policy({ access: "admin" })
  @Mutation(() => NamedMetric, {
    description: "Names a metric, in place of any that has the name. It answers at once, over the whole log.",
  })
  async defineMetric(
    @Arg("name", () => String, { description: "Any but that of a built-in metric." }) name: string,
    @Arg("definition", () => MetricDefinition, { description: "It may name events that are yet to come." })
    definition: MetricDefinition,
    @Arg("description", () => String, { nullable: true, description: "What it means, for people." })
    description: string | null,
    @Ctx() context: Context,
  ): Promise<NamedMetric> {
    const metric = validDefinedMetric({ name, definition, description });
    await context.mutate((store) => store.write((writer) => saveDefinedMetrics(writer, [metric])));
    return { ...metric, builtIn: false };
  }
}

export const METRICS = [MetricsResolver] as const;
