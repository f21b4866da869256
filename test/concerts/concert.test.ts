import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { Service } from "../support/service.js";
import { album, CHOOSE, CREATE, fillHall, listensTo, RATE, refusal, SONGS, track } from "./hall.js";

const service = new Service();
beforeEach(async () => fillHall(await service.start()));
afterEach(() => service.stop());

const AUDIENCE = { ids: ["ann", "bo", "cy", "di"] };
const input = (name, more = {}) => ({ input: { name, audience: AUDIENCE, program: SONGS, ...more } });
const create = (name, more = {}) => service.data(CREATE, input(name, more));
const ask = async (name, fields) =>
  (await service.data(`{ concert(name: "${name}") { ${fields} } }`)).concert;
const rate = async (concert, ...ratings) => (await service.data(RATE, { concert, ratings })).recordRatings;
const ranksOf = async (name, id) =>
  (await ask(name, `visitor(id: "${id}") { songs { predictedRank } }`)).visitor.songs.map(
    ({ predictedRank }) => predictedRank,
  );

test("a concert keeps its programme, its pairs, its groups and each visitor's predictions", async () => {
  await create("kept", { program: ["d", "a", "b"] });
  const visitor = (id) =>
    `${id}: visitor(id: "${id}") { group songs { predictedRank } pairs { predicted choice } }`;
  const view = (group, ranks, predicted) => ({
    group,
    songs: ranks.map((predictedRank) => ({ predictedRank })),
    pairs: [{ predicted, choice: null }],
  });
  const fields =
    "visitors visitorsWithoutProfile program { id } pairs { number first { id } second { id } } groups { label size }";
  expect(await ask("kept", `${fields} ${["ann", "cy", "di", "stranger"].map(visitor).join(" ")}`)).toEqual({
    visitors: 3,
    visitorsWithoutProfile: 1,
    program: [{ id: "d" }, { id: "a" }, { id: "b" }],
    pairs: [{ number: 1, first: { id: "d" }, second: { id: "a" } }],
    groups: [
      { label: "calm", size: 2 },
      { label: "loud", size: 1 },
    ],
    ann: view("calm", [3, 1, 2], "SECOND"),
    cy: view("loud", [1, 3, 2], "FIRST"),
    di: view(null, [null, null, null], null),
    stranger: null,
  });
});

test("with its candidates, a concert keeps the order that its songs had among them", async () => {
  // Alone, x beats y on three features. Among the others, it is last on the fourth and y is first.
  await service.addTracks([
    { ...track("x", 0.11), valence: 1 },
    { ...track("y", 0.12), valence: 0.1 },
  ]);
  await create("alone", { program: ["x", "y"] });
  await create("among", { program: ["x", "y"], candidates: ["x", "y", "b", "c", "d"] });
  expect([await ranksOf("alone", "ann"), await ranksOf("among", "ann")]).toEqual([
    [1, 2],
    [2, 1],
  ]);
});

test("later listening does not change the frozen ranks", async () => {
  await service.addEvents(listensTo("eve", album("calm", 0.1)));
  await create("before", { audience: { ids: ["eve"] } });
  const noise = album("noise", 0.9, 150);
  await service.addTracks(noise);
  await service.addEvents(listensTo("eve", noise, "LL"));
  await create("after", { audience: { ids: ["eve"] } });
  expect([await ranksOf("before", "eve"), await ranksOf("after", "eve")]).toEqual([
    [1, 2, 3, 4],
    [4, 3, 2, 1],
  ]);
});

test("a second answer replaces the first, question by question", async () => {
  await create("again");
  const first = { userId: "ann", trackId: "a", liking: 2, personalization: 3 };
  const second = { userId: "ann", trackId: "a", liking: 5 };
  expect(await rate("again", first)).toEqual({ stored: 1, duplicates: 0 });
  expect(await rate("again", second)).toEqual({ stored: 1, duplicates: 0 });
  expect(await rate("again", first, second)).toEqual({ stored: 0, duplicates: 2 });
  for (const choice of ["FIRST_MUCH_MORE", "SECOND_A_BIT_MORE"])
    await service.data(CHOOSE, { concert: "again", choices: [{ userId: "ann", pair: 2, choice }] });
  const { visitor } = await ask(
    "again",
    `visitor(id: "ann") { songs { liking personalization } pairs { choice } }`,
  );
  expect(visitor.songs[0]).toEqual({ liking: 5, personalization: 3 });
  expect(visitor.pairs).toEqual([{ choice: null }, { choice: "SECOND_A_BIT_MORE" }]);
});

test("answers that one visitor sends at once are all kept", async () => {
  await create("rush");
  await Promise.all(
    SONGS.map((trackId, index) => rate("rush", { userId: "bo", trackId, liking: index + 1 })),
  );
  expect((await ask("rush", `visitor(id: "bo") { songs { liking } }`)).visitor.songs).toEqual(
    [1, 2, 3, 4].map((liking) => ({ liking })),
  );
});

test("tallies follow each answer, with or without a profile, and by group", async () => {
  await create("live", { program: ["a", "d"] });
  const TALLY = `tally { respondents songs { predictedRank liking { responses counts mean } }
                         pairs { predictedFirst predictedSecond choices { counts } } }`;
  const unrated = { responses: 0, counts: [0, 0, 0, 0, 0], mean: null };
  expect((await ask("live", TALLY)).tally.songs[0].liking).toEqual(unrated);
  await rate(
    "live",
    ...[
      ["ann", 5],
      ["cy", 1],
      ["di", 5],
    ].map(([userId, liking]) => ({ userId, trackId: "a", liking })),
  );
  await service.data(CHOOSE, {
    concert: "live",
    choices: [{ userId: "cy", pair: 1, choice: "SECOND_MUCH_MORE" }],
  });
  const { tally, groups } = await ask("live", `${TALLY} groups { ${TALLY} }`);
  expect(tally).toEqual({
    respondents: 3,
    songs: [
      { predictedRank: 4 / 3, liking: { responses: 3, counts: [1, 0, 0, 0, 2], mean: 11 / 3 } },
      { predictedRank: 5 / 3, liking: unrated },
    ],
    pairs: [{ predictedFirst: 2, predictedSecond: 1, choices: { counts: [0, 0, 0, 1] } }],
  });
  expect(groups.map((group) => group.tally.songs[0].liking.mean)).toEqual([5, 1]);
});

test("a concert with no answers has no fit, and says why", async () => {
  await create("silent");
  const none = { responses: 0, fit: null, noFitReason: "No visitor with a taste profile has answered yet." };
  const regression = "{ responses fit { residualVariance } noFitReason }";
  expect(
    await ask(
      "silent",
      `evaluation { liking ${regression} choices ${regression} pairPredictions { accuracy } }`,
    ),
  ).toEqual({
    evaluation: { liking: none, choices: none, pairPredictions: null },
  });
});

test.each([
  [{ userId: "zed" }, 'ratings[1].userId is "zed"; expected a visitor of "silent"'],
  [{ trackId: "calm000" }, 'ratings[1].trackId is "calm000"; expected a song of "silent"'],
  [{ liking: 6 }, "ratings[1].liking is 6; expected a whole number from 1 to 5"],
  [{ personalization: 0 }, "ratings[1].personalization is 0; expected a whole number from 1 to 5"],
  [{ liking: null }, "ratings[1].liking is empty; expected a rating to have it, or personalization"],
])("a rating with %j refuses its whole batch", async (fault, message) => {
  await create("silent");
  const good = { userId: "ann", trackId: "a", liking: 3 };
  expect(await service.error(RATE, { concert: "silent", ratings: [good, { ...good, ...fault }] })).toEqual(
    refusal(message),
  );
  expect(await ask("silent", "tally { respondents }")).toEqual({ tally: { respondents: 0 } });
});

test("a choice names a concert and a pair that exist", async () => {
  await create("silent");
  const choose = (concert, pair) =>
    service.error(CHOOSE, { concert, choices: [{ userId: "ann", pair, choice: "FIRST_MUCH_MORE" }] });
  expect(await choose("silent", 3)).toEqual(
    refusal('choices[0].pair is 3; expected a pair of "silent", which has 2'),
  );
  expect(await choose("never", 1)).toEqual(refusal(expect.stringContaining('There is no concert "never"')));
});

test.each([
  [{ name: "silent" }, 'There is a concert "silent" already'],
  [{ name: " " }, "name is empty"],
  [{ program: ["a"] }, "The length of program is 1; expected 2 to 100"],
  [{ program: ["a", "b", "a"] }, 'has "a" twice'],
  [{ program: ["a", "nope"] }, 'program names tracks that the store lacks: "nope"'],
  [{ candidates: ["a", "b"] }, 'program[2] is "c"; expected one of the candidates'],
  [
    { pairs: [{ first: "b", second: "a" }] },
    'pairs[0].second is "a"; expected a song that is played after "b"',
  ],
  [
    { pairs: [{ first: "a", second: "a" }] },
    'pairs[0].second is "a"; expected a song of the program that is in no other pair',
  ],
])("a concert with %j is refused", async (fault, message) => {
  await create("silent");
  expect(await service.error(CREATE, input("refused", fault))).toEqual(
    refusal(expect.stringContaining(message)),
  );
  expect(await ask("refused", "name")).toBeNull();
});

test("concerts are listed by name, a page at a time", async () => {
  for (const name of ["kept", "among", "after", "alone", "again"]) await create(name);
  const PAGE =
    "query ($after: String) { concerts(first: 2, after: $after) { nodes { name } pageInfo { endCursor } } }";
  const first = (await service.data(PAGE)).concerts;
  const second = (await service.data(PAGE, { after: first.pageInfo.endCursor })).concerts;
  expect([...first.nodes, ...second.nodes].map(({ name }) => name)).toEqual([
    "after",
    "again",
    "alone",
    "among",
  ]);
});

test("an erased visitor leaves the tallies, and a deleted concert frees its name", async () => {
  await create("live", { program: ["a", "d"] });
  await rate("live", ...["ann", "cy", "di"].map((userId) => ({ userId, trackId: "a", liking: 3 })));
  await service.data(`mutation { eraseUser(id: "cy") }`);
  expect(
    await ask("live", `visitors groups { label } tally { respondents } visitor(id: "cy") { group }`),
  ).toEqual({
    visitors: 2,
    groups: [{ label: "calm" }],
    tally: { respondents: 2 },
    visitor: null,
  });
  const DELETE = `mutation { deleteConcert(name: "live") }`;
  expect([await service.data(DELETE), await service.data(DELETE)]).toEqual([
    { deleteConcert: true },
    { deleteConcert: false },
  ]);
  await create("live");
  expect(await ask("live", "tally { respondents }")).toEqual({ tally: { respondents: 0 } });
});
