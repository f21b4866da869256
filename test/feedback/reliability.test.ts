import { beforeAll, expect, test } from "@jest/globals";
import { Random } from "../../src/runtime/random.js";
import { near } from "../support/near.js";
import { askerWith } from "../support/public-key.js";
import { action, history, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const [service, fans] = [useService(), useService()];

const at = (seconds, listened, track = "song") => play("ann", track, MONDAY + 1000 * seconds, { listened });

beforeAll(() =>
  service.addEvents([
    ...[at(0, false), at(50, true), at(149, false), at(150, true), at(150 + 1000, true)],
    action("save", "ann", "song", MONDAY + 60_000),
    ...[at(-1e8, true, "old"), at(0, true, "old")],
  ]),
);

test("a skip neither counts nor resets the gap, and bins are closed on the left", async () => {
  const CELL =
    "{ playCount gapFromSeconds gapToSeconds posterior { listens skips mean hdi { lower upper } } }";
  const data = await service.data(`{
    reliability(users: {ids: ["ann"]}, binsPerDecade: 1, maxPlayCount: 2) { cells ${CELL} byPlayCount ${CELL} } }`);
  // The intervals are SciPy's, of Beta(6, 5), Beta(5, 6) and Beta(7, 6).
  const listen = { listens: 1, skips: 0, mean: 6 / 11, hdi: { lower: 0.2683928855, upper: 0.8184469778 } };
  const skip = { listens: 0, skips: 1, mean: 5 / 11, hdi: { lower: 0.1815530222, upper: 0.7316071145 } };
  const three = { listens: 2, skips: 1, mean: 7 / 13, hdi: { lower: 0.2809037183, upper: 0.7930292445 } };
  const cell = (playCount, gapFromSeconds, gapToSeconds, posterior) => ({
    playCount,
    gapFromSeconds,
    gapToSeconds,
    posterior,
  });
  expect(data.reliability).toEqual(
    near({
      cells: [
        cell(1, 0, 100, skip),
        cell(1, 100, 1000, listen),
        cell(1, 1e8, null, listen),
        cell(2, 1000, 1e4, listen),
      ],
      byPlayCount: [cell(1, null, null, three), cell(2, null, null, listen)],
    }),
  );
});

test("any histories give the counts of a naive pass, on any grid", async () => {
  const random = new Random(1);
  const histories = Array.from({ length: 60 }, (_, index) => {
    let time = MONDAY - 4e11;
    return Array.from({ length: 1 + random.below(70) }, () =>
      play(`u${index % 7}`, `t${index}`, (time += Math.ceil(10 ** (4 + 6 * random.uniform()))), {
        listened: random.chance(0.7),
      }),
    );
  });
  await service.addEvents(random.shuffle(histories.flat()));
  const chosen = histories.slice(0, 50);
  for (const [bins, top] of [
    [1, 1],
    [2, 3],
    [4, 4],
    [5, 50],
    [10, 9],
    [20, 200],
  ]) {
    const expected = {};
    for (const plays of chosen) {
      plays.forEach(({ timestamp, listened }, index) => {
        const listens = plays.slice(0, index).filter((earlier) => earlier.listened);
        if (listens.length === 0) return;
        const decades = Math.log10((timestamp - listens.at(-1).timestamp) / 1000);
        const from = decades < 2 ? 0 : 10 ** Math.min(8, Math.floor(decades * bins) / bins);
        const cell = (expected[`${Math.min(listens.length, top)} ${from.toFixed(2)}`] ??= {
          listens: 0,
          skips: 0,
        });
        cell[listened ? "listens" : "skips"]++;
      });
    }
    const { grid } = await service.data(
      `query ($ids: [ID!]) { grid: reliability(tracks: {ids: $ids}, binsPerDecade: ${bins}, maxPlayCount: ${top}) {
        cells { playCount gapFromSeconds posterior { listens skips } } } }`,
      { ids: chosen.map(([{ trackId }]) => trackId) },
    );
    const found = grid.cells.map((cell) => [
      `${cell.playCount} ${cell.gapFromSeconds.toFixed(2)}`,
      cell.posterior,
    ]);
    expect(Object.fromEntries(found)).toEqual(expected);
  }
});

test("a cohort of nobody has no cells", async () => {
  const data = await service.data(
    `{ reliability(users: {ids: []}) { cells { playCount } byGap { playCount } } }`,
  );
  expect(data.reliability).toEqual({ cells: [], byGap: [] });
});

test.each([
  ["binsPerDecade: 3", "binsPerDecade is 3; expected 1, 2, 4, 5, 10 or 20"],
  ["binsPerDecade: -5", "binsPerDecade is -5; expected 1, 2, 4, 5, 10 or 20"],
  ["maxPlayCount: 0", "maxPlayCount is 0; expected 1 to 200"],
  ["prior: 0", "prior is 0; expected 0.001 to 1000000"],
])("%s is refused", async (argument, message) => {
  expect(await service.error(`{ reliability(${argument}) { cells { playCount } } }`)).toEqual({
    code: "BAD_USER_INPUT",
    message,
  });
});

test("a public key sees no cell of under 10 users, not even through a margin", async () => {
  await fans.addEvents([
    ...Array.from({ length: 10 }, (_, user) => history(`fan${user}`, "hit", user < 9 ? "LLL" : "LL")).flat(),
    ...history("fan0", "other", "LLSSS"),
  ]);
  const ask = await askerWith(fans, "aggregates");
  const counts = "{ posterior { listens skips } }";
  const { data } = await ask(`{ reliability { cells ${counts} byPlayCount ${counts} byGap ${counts} } }`);
  expect(Object.values(data.reliability)).toEqual(Array(3).fill([{ posterior: { listens: 11, skips: 0 } }]));
});
