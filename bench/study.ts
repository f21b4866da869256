import { STUDY_CURVE } from "../seeds/repeats.js";
import { REPEATS } from "./logs.js";
import { CURVE, CURVE_FIELDS } from "./races/curves.js";
import { runRaces } from "./races/race.js";
import { withService, type Service } from "./service.js";
import { report } from "./timing.js";

interface Curve {
  fit: Record<keyof typeof STUDY_CURVE, { estimate: number; standardError: number }> & {
    shape: string;
    peak: number | null;
    vertex: number;
  };
}

/** The curve on a log of the exposure study's size, in which most histories are long. */
export function benchStudy(scale: number): Promise<void> {
  return withService(REPEATS, scale, async (service) => {
    await reportRecovery(service);
    await runRaces(service, [{ ...CURVE, target: 20 }]);
  });
}

async function reportRecovery(service: Service): Promise<void> {
  const { curve } = await service.ask<{ curve: Curve }>(
    `{ curve: exposureCurve(tracks: {releasedFrom: "2025-01-01"}) ${CURVE_FIELDS} }`,
  );
  for (const term of ["intercept", "linear", "quadratic"] as const) {
    const { estimate, standardError } = curve.fit[term];
    report(
      `planted ${term} ${STUDY_CURVE[term]}`,
      `${estimate.toPrecision(4)}, standard error ${standardError.toPrecision(2)}`,
      {
        text: "3 standard errors",
        met: Math.abs(estimate - STUDY_CURVE[term]) < 3 * standardError,
      },
    );
  }
  const { peak, shape, vertex } = curve.fit;
  report("planted peak 12", `${vertex.toFixed(2)}, ${shape}`, {
    text: "11 to 13",
    met: Math.abs((peak ?? 0) - 12) < 1,
  });
}
