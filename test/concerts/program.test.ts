import { beforeAll, expect, test } from "@jest/globals";
import fc from "fast-check";
import { choosePairs } from "../../src/metrics/concerts/choose-pairs.js";
import { near } from "../support/near.js";
import { useService } from "../support/service.js";
import { fillHall, refusal } from "./hall.js";

const [service, crowded] = [useService(), useService()];
beforeAll(() => Promise.all([service, crowded].map(fillHall)));

const question = (args, fields, audience = "{}") =>
  `{ concertProgram(audience: ${audience}, candidates: ["d", "c", "b", "a"], ${args}) { ${fields} } }`;
const program = async (args, fields, audience?) =>
  (await service.data(question(args, fields, audience))).concertProgram;
const ranked = (...rows) => rows.map(([id, rank, score]) => ({ track: { id }, rank, score: near(score) }));
const ids = (letters) => [...letters].map((id) => ({ id }));
const RANKING = "ranking { track { id } rank score }";

test("by the average, a score is N + 1 less the visitors' mean rank", async () => {
  expect(await program("size: 2", `visitors visitorsWithoutProfile ${RANKING} program { id }`)).toEqual({
    visitors: 3,
    visitorsWithoutProfile: 1,
    ranking: ranked(["a", 1, 5 - 6 / 3], ["b", 2, 5 - 7 / 3], ["c", 3, 5 - 8 / 3], ["d", 4, 5 - 9 / 3]),
    program: ids("ab"),
  });
});

test("by least misery, it is N + 1 less their worst rank", async () => {
  expect(await program("strategy: LEAST_MISERY", `${RANKING} program { id }`)).toEqual({
    ranking: ranked(["b", 1.5, 2], ["c", 1.5, 2], ["a", 3.5, 1], ["d", 3.5, 1]),
    program: ids("bcad"),
  });
});

test("required songs take their places first, and excluded ones take none", async () => {
  expect(await program(`size: 2, required: ["d"], excluded: ["a"]`, "program { id }")).toEqual({
    program: ids("bd"),
  });
});

test("there is a group for each different taste, with its own ranking", async () => {
  expect(
    (await program("", `groups { label visitors meanAge genres { genre share } ${RANKING} }`)).groups,
  ).toEqual([
    {
      label: "calm",
      visitors: 2,
      meanAge: 25.5,
      genres: [{ genre: "calm", share: 1 }],
      ranking: ranked(["a", 1, 4], ["b", 2, 3], ["c", 3, 2], ["d", 4, 1]),
    },
    {
      label: "loud",
      visitors: 1,
      meanAge: null,
      genres: [{ genre: "loud", share: 1 }],
      ranking: ranked(["d", 1, 4], ["c", 2, 3], ["b", 3, 2], ["a", 4, 1]),
    },
  ]);
});

test("groups can follow an attribute", async () => {
  expect((await program("", `groups(by: {attribute: "seat"}) { label visitors }`)).groups).toEqual([
    { label: "circle", visitors: 2 },
    { label: "stalls", visitors: 1 },
  ]);
});

const PAIR = "{ first { id } second { id } distance split }";
const pair = (first, second, distance, split) =>
  near({ first: { id: first }, second: { id: second }, distance, split });

test("the pair that differs most and splits the groups most comes first", async () => {
  // By hand: a third of the visitors put d three ranks above a, and c one above b.
  expect(
    await program("", `pairs ${PAIR} far: pairs(minDistance: 1) { groups { label firstRank secondRank } }`),
  ).toEqual({
    pairs: [pair("a", "d", 1.6, 1), pair("b", "c", 0.6, 1 / 3)],
    far: [
      {
        groups: [
          { label: "calm", firstRank: 1, secondRank: 4 },
          { label: "loud", firstRank: 4, secondRank: 1 },
        ],
      },
    ],
  });
});

test("pairs hold the required songs and none of the excluded", async () => {
  expect((await program(`required: ["b"], excluded: ["d"]`, `pairs(count: 1) ${PAIR}`)).pairs).toEqual([
    pair("b", "c", 0.6, 1 / 3),
  ]);
});

test("an audience of one taste has no contrasting pairs, but a required song still gets a partner", async () => {
  const calm = `{ids: ["ann", "bo"]}`;
  expect((await program("", `pairs ${PAIR}`, calm)).pairs).toEqual([]);
  expect((await program(`required: ["b"]`, `pairs ${PAIR}`, calm)).pairs).toEqual([pair("b", "d", 1.2, 0)]);
});

test("whatever the songs, none is paired twice, the required are all paired, and other pairs split the groups", () => {
  const numbers = (length) =>
    fc.array(fc.integer({ min: 0, max: 4 }), { minLength: length, maxLength: length });
  const songs = fc.array(fc.record({ sound: numbers(4), scores: numbers(2), wanted: fc.boolean() }), {
    minLength: 2,
    maxLength: 12,
  });
  fc.assert(
    fc.property(songs, fc.integer({ min: 1, max: 6 }), (all, count) => {
      let room = 2 * Math.min(count, Math.floor(all.length / 2));
      const required = all.map(({ wanted }) => wanted && room-- > 0);
      const groups = [0, 1].map((group) => ({ share: 0.5, scores: all.map(({ scores }) => scores[group]) }));
      const pairs = choosePairs({
        sounds: all.map(({ sound }) => sound),
        groups,
        required,
        count,
        minDistance: 2,
      });
      const paired = pairs.flatMap(({ songs }) => songs);
      expect(pairs.length).toBeLessThanOrEqual(count);
      expect(new Set(paired).size).toBe(paired.length);
      expect(required.filter((is, song) => is && !paired.includes(song))).toEqual([]);
      for (const {
        songs: [a, b],
        distance,
      } of pairs.filter(({ songs }) => !songs.some((song) => required[song]))) {
        const [first, second] = groups.map(({ scores }) => scores[a] - scores[b]);
        expect(first * second).toBeLessThan(0);
        expect(distance).toBeGreaterThanOrEqual(2);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["size: 0", "visitors", "size is 0; expected 1 to 2000"],
  [`size: 1, required: ["a", "b"]`, "visitors", "size is 1; expected room for the 2 required songs"],
  [`required: ["calm000"]`, "visitors", 'required[0] is "calm000"; expected one of the candidates'],
  [
    `required: ["a"], excluded: ["a"]`,
    "visitors",
    'An excluded song is "a"; expected one that is not also required',
  ],
  [
    `required: ["a", "b", "c"]`,
    "pairs(count: 1) { split }",
    "count is 1; expected room for the 3 required songs",
  ],
  [
    `size: 1, required: ["a"]`,
    "pairs { split }",
    "One required song has no other to pair with. Raise size, or add a candidate.",
  ],
  ["", "groups(by: {count: 21}) { label }", "groups.count is 21; expected 1 to 20"],
  [
    "",
    `groups(by: {attribute: "row"}) { label }`,
    'groups.attribute is "row"; expected an attribute that users have, such as "seat"',
  ],
])("%s { %s } is refused", async (args, fields, message) => {
  expect(await service.error(question(args, fields))).toEqual(refusal(message));
});

test("an audience without users, or without profiles, is an error that says so", async () => {
  expect(await service.error(question("", "visitors", `{ids: ["nobody"]}`))).toEqual(
    refusal("audience selects no users. Check its ids and conditions.", "NOT_ENOUGH_DATA"),
  );
  expect(await service.error(question("", "visitors", `{ids: ["di"]}`))).toEqual(
    refusal(expect.stringContaining("No one in the audience of 1 has a taste profile"), "NOT_ENOUGH_DATA"),
  );
});

test("an audience past the limit is refused", async () => {
  await crowded.addUsers(Array.from({ length: 20_001 }, (_, index) => ({ id: `crowd${index}`, age: 99 })));
  expect(await crowded.error(question("", "visitors", "{minAge: 99}"))).toEqual(
    refusal("audience selects more than the 20000 users that a concert takes. Narrow it.", "LIMIT_EXCEEDED"),
  );
});
