import { STUDY_CURVE } from "../seeds/repeats.js";
import { REPEATS } from "./logs.js";
import { race } from "./race.js";
import { withService, type Service } from "./service.js";
import { duration, medianTime, report, timeOnce } from "./timing.js";

interface Curve {
  points: { exposure: number; trials: number; listens: number }[];
  fit: Record<keyof typeof STUDY_CURVE, { estimate: number; standardError: number }> & {
    shape: string;
    peak: number | null;
    vertex: number;
  };
}

export const CURVE = `{
  users histories points { exposure reached trials listens probability interval { lower upper } fitted }
  fit { intercept { estimate standardError } linear { estimate standardError } quadratic { estimate standardError }
        shape vertex peak peakInterval { lower upper } decline } }`;

const DROPOUT_FIELDS = "carried carriedInterval { lower upper } corrected correctedInterval { lower upper }";

/** DuckDB is asked only for the counts. Reprise also gives intervals, the fit, and a shape checked by two more curves. */
function counts({ where = "true", group = "0", join = "" }): string {
  return `
    with plays as (
      select user_id, track_id, ms_played >= 30000 as listened,
             row_number() over history as exposure, count(*) over (history rows between unbounded preceding and unbounded following) as plays
      from events where event = 'play' and ${where}
      window history as (partition by user_id, track_id order by ts, ms_played >= 30000)
    )
    select exposure::integer as exposure, count(*)::integer as trials, count_if(listened)::integer as listens
    from plays ${join} where plays >= 40 and exposure between 2 and 40 group by exposure, ${group}::integer`;
}

function raceCurves(
  service: Service,
  name: string,
  target: number,
  field: string,
  sql: string,
): Promise<void> {
  const sorted = (points: Curve["points"]): string[] =>
    points.map(({ exposure, trials, listens }) => `${exposure} ${trials} ${listens}`).sort();
  const grouped = field.startsWith("exposureCurves");
  return race(service, {
    name,
    target,
    query: `{ answer: ${field} ${grouped ? `{ label curve ${CURVE} }` : CURVE} }`,
    sql,
    ours: ({ answer }: { answer: Curve | { curve: Curve }[] }) =>
      sorted(Array.isArray(answer) ? answer.flatMap(({ curve }) => curve.points) : answer.points),
    theirs: sorted,
  });
}

export function benchCurves(scale: number): Promise<void> {
  return withService(REPEATS, scale, async (service) => {
    report(
      "the first curve after a start",
      duration(await timeOnce(() => service.ask(`{ exposureCurve ${CURVE} }`))),
    );
    await raceCurves(service, "whole-log curve", 20, "exposureCurve", counts({}));
    const byAge = counts({
      join: "join users using (user_id)",
      group: "((age > 21)::integer + (age > 27)::integer)",
    });
    await raceCurves(service, "curves by age band", 20, "exposureCurves(by: {field: AGE_BAND})", byAge);
    const byTrack = "exposureCurves(by: {field: TRACK}, first: 124)";
    await raceCurves(service, "curves of all 124 tracks", 20, byTrack, counts({ group: "track_id" }));
    const cohort = `exposureCurve(users: {maxAge: 25, attributes: [{name: "country", in: ["BR"]}]})`;
    const inCohort = "user_id in (select user_id from users where age <= 25 and country = 'BR')";
    await raceCurves(service, "a cohort's curve", 5, cohort, counts({ where: inCohort }));
    await raceCurves(
      service,
      "one track's curve",
      5,
      `exposureCurve(tracks: {ids: ["t067"]})`,
      counts({ where: "track_id = 67" }),
    );
    const page = `{ tracks(first: 100) { nodes { id exposureCurve ${CURVE} } } }`;
    report("a page of 100 tracks with curves", duration(await medianTime(() => service.ask(page))));
    const allThree = `{ exposureCurve { points { probability ${DROPOUT_FIELDS} } fit { shape } } }`;
    report("whole-log carried and corrected curves", duration(await medianTime(() => service.ask(allThree))));
    await reportRecovery(service);
  });
}

async function reportRecovery(service: Service): Promise<void> {
  const { curve } = await service.ask<{ curve: Curve }>(
    `{ curve: exposureCurve(tracks: {releasedFrom: "2025-01-01"}) ${CURVE} }`,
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
