import { RANK_SLOPE, simulateAnswers, simulateTastes } from "../seeds/concert.js";
import { simulateListeners } from "../seeds/listeners.js";
import { LOG_START } from "../seeds/simulation.js";
import { inSlices } from "../src/runtime/collections/in-slices.js";
import { CHOICES } from "../src/store/concerts/answers.js";
import { recordEvents } from "./client.js";
import type { Log } from "./log-files.js";
import { withService, type Service } from "./service.js";
import { duration, medianTime, quantile, report, timeOnce, timesDuring } from "./timing.js";

/** An audience of 1,000 and another of 3,000, who hear about 200 tracks each, and 100 candidates. */
const TASTES: Log = { name: "tastes", users: 4000, simulate: simulateTastes };

const RANKING = "visitors ranking { track { id title } rank score }";
const GROUPS = "groups { label ranking { track { id } rank } } pairs { first { id } second { id } split }";
const TALLY = "tally { songs { liking { counts mean } } pairs { choices { counts } } }";
const FIT = "{ fit { slope { estimate standardError } } }";

export function benchConcerts(scale: number): Promise<void> {
  const options = { size: Math.round(TASTES.users * scale), seed: 1 };
  const everyone = simulateListeners(options).map(({ id }) => id);
  const [hall, arena] = [everyone.slice(0, everyone.length / 4), everyone.slice(everyone.length / 4)];
  const { songs } = simulateTastes(options);

  return withService(TASTES, scale, async (service) => {
    const program = (ids: string[], fields = RANKING): Promise<unknown> =>
      service.ask(
        `query ($ids: [ID!], $songs: [ID!]!) { concertProgram(audience: {ids: $ids}, candidates: $songs) { ${fields} } }`,
        { ids, songs },
      );
    await service.ask("{ overview { users } }");
    const first = await timeOnce(() => program(hall));
    report(`a programme for ${hall.length} visitors, ${songs.length} songs`, duration(first));

    const timing = timeOnce(() => program(arena));
    const waits = await timesDuring(timing, () => service.ask(`{ track(id: "m0000") { title } }`), 20);
    const time = await timing;
    const growth = time / arena.length / (first / hall.length);
    report(`for ${arena.length} others`, `${duration(time)}, ${growth.toFixed(2)} times as long a visitor`, {
      text: "linear, within 1.3",
      met: growth < 1.3,
    });
    const slowest = Math.max(...waits);
    report(
      "a small query meanwhile",
      `median ${duration(quantile(waits, 0.5))}, slowest ${duration(slowest)}`,
      {
        text: "250 ms",
        met: slowest < 250,
      },
    );

    const again = await medianTime(() => program(hall));
    report("the first programme again", duration(again), {
      text: "a fifth of the first",
      met: again < first / 5,
    });
    // Skips change the plays of these visitors but not their top tracks.
    const events = hall.slice(0, 10).map((userId) => ({
      userId,
      trackId: "m0000",
      timestamp: new Date(LOG_START),
      listened: false,
    }));
    await recordEvents(service.url, events);
    report("again, after new plays by 10 visitors", duration(await timeOnce(() => program(hall))));
    report(
      "with groups and contrasting pairs",
      duration(await medianTime(() => program(hall, `${RANKING} ${GROUPS}`))),
    );
    await benchEvening(service, hall, songs.slice(0, 10));
  });
}

async function benchEvening(service: Service, ids: string[], program: string[]): Promise<void> {
  const ask = async <Data>(fields: string): Promise<Data> =>
    (await service.ask<{ concert: Data }>(`{ concert(name: "bench") { ${fields} } }`)).concert;
  const record = (field: string, list: string, type: string, items: object[]): Promise<unknown> =>
    service.ask(`mutation ($items: [${type}!]!) { ${field}(concert: "bench", ${list}: $items) { stored } }`, {
      items,
    });

  const input = { name: "bench", audience: { ids }, program };
  const create = "mutation ($input: ConcertInput!) { createConcert(input: $input) { name } }";
  report(
    `storing their concert of ${program.length} songs`,
    duration(await timeOnce(() => service.ask(create, { input }))),
  );

  const visitors: { id: string; ranks: number[] }[] = [];
  for (const id of ids) {
    const { visitor } = await ask<{ visitor: { songs: { predictedRank: number | null }[] } }>(
      `visitor(id: "${id}") { songs { predictedRank } }`,
    );
    visitors.push({ id, ranks: visitor.songs.flatMap(({ predictedRank }) => predictedRank ?? []) });
  }
  const { ratings, choices } = simulateAnswers(program, visitors, 1);
  let next = 0;
  report(
    "one rating",
    duration(await medianTime(() => record("recordRatings", "ratings", "RatingInput", [ratings[next++]]))),
  );
  const all = await timeOnce(async () => {
    for (const some of inSlices(ratings, 10_000))
      await record("recordRatings", "ratings", "RatingInput", some);
    for (const some of inSlices(choices, 10_000)) {
      await record(
        "recordChoices",
        "choices",
        "ChoiceInput",
        some.map((one) => ({ ...one, choice: CHOICES[one.choice - 1] })),
      );
    }
  });
  report(`${ratings.length + choices.length} answers in batches`, duration(all));
  report(
    "live tallies, whole and by group",
    duration(await medianTime(() => ask(`${TALLY} groups { ${TALLY} }`))),
  );
  const evaluation = `evaluation(attribute: "plan", interaction: true) {
    liking ${FIT} personalization ${FIT} choices ${FIT} pairPredictions { accuracy } }`;
  report("the evaluation, with an interaction", duration(await medianTime(() => ask(evaluation))));

  type Fitted = { evaluation: { liking: { fit: { slope: { estimate: number; standardError: number } } } } };
  const { estimate, standardError } = (await ask<Fitted>(`evaluation { liking ${FIT} }`)).evaluation.liking
    .fit.slope;
  report(
    `planted slope ${RANK_SLOPE}`,
    `${estimate.toPrecision(3)}, standard error ${standardError.toPrecision(2)}`,
    {
      text: "3 standard errors",
      met: Math.abs(estimate - RANK_SLOPE) < 3 * standardError,
    },
  );
}
