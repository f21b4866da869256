import type { MetricInput } from "../metrics/definitions/metric.js";
import { forbidden, type PublicView } from "./rule.js";
import { requirePublicSurface } from "./surfaces.js";

export async function requirePublicMetrics({ reader }: PublicView, inputs: MetricInput[]): Promise<void> {
  for (const { name, define, window, surface } of inputs) {
    if (name ?? define ?? window) throw forbidden("use a defined metric or a window");
    await requirePublicSurface(reader, surface);
  }
}
