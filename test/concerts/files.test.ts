import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { exportStore } from "../../src/export/export-store.js";
import { useFolders } from "../support/command.js";
import { Service, useService } from "../support/service.js";
import { CREATE, fillHall, SONGS } from "./hall.js";
import { importAll, importText } from "./import-text.js";

const [service, empty] = [new Service(), useService()];
const newFolder = useFolders();
const load = (lines, options = {}) => importText(service.store, newFolder(), lines, options);

afterEach(() => service.stop());
beforeEach(async () => {
  await fillHall(await service.start());
  await service.data(CREATE, {
    input: { name: "gala", audience: {}, program: SONGS, pairs: [{ first: "b", second: "d" }] },
  });
  await service.data(CREATE, {
    input: { name: "duet", audience: {}, program: ["c", "a"], pairs: [], groups: { attribute: "seat" } },
  });
});

const ANN = `{ concert(name: "gala") { visitor(id: "ann") { songs { liking personalization } pairs { choice } } } }`;

test("a form's ratings are read as typed: the last answer stands, and blank rows are counted", async () => {
  const lines = [
    "Concert;User ID;Track ID;Liking;Personalisation",
    "gala;ann;a;2;3",
    "gala; ann ;a;4,0;",
    "gala;ann;b;;",
    "duet;di;c;NA;1",
  ];
  expect(await load(lines)).toEqual({ kind: "ratings", stored: 2, present: 1, leftOut: { unanswered: 1 } });
  expect(await load(lines)).toMatchObject({ stored: 0, present: 3 });
  expect((await service.data(ANN)).concert.visitor.songs[0]).toEqual({ liking: 4, personalization: 3 });
});

test("a choice is a point or its name", async () => {
  expect(
    await load(["concert,user_id,pair,choice", "gala,bo,1,2", "gala,ann,1,Second much more"]),
  ).toMatchObject({ kind: "choices", stored: 2 });
  expect((await service.data(ANN)).concert.visitor.pairs).toEqual([{ choice: "SECOND_MUCH_MORE" }]);
});

test("a concert is found however its name's spaces and accents are typed", async () => {
  await service.data(CREATE, { input: { name: " Fe\u0302te  d'or", audience: {}, program: SONGS } });
  expect(await load(["concert,user_id,track_id,liking", "Fête\u00a0d'or,ann,a,1"])).toMatchObject({
    stored: 1,
  });
  expect(await service.data(`mutation { deleteConcert(name: "Fête d'or ") }`)).toEqual({
    deleteConcert: true,
  });
});

const RATINGS = "concert,user_id,track_id,liking";
const PROGRAM = "concert,running_order,track_id,pair";
const PREDICTIONS = "concert,user_id,track_id,predicted_rank,group";
const EVERYTHING = `{ concerts { nodes {
  name createdAt visitors visitorsWithoutProfile program { id } pairs { number first { id } second { id } }
  ${["ann", "bo", "cy", "di"].map((id) => `${id}: visitor(id: "${id}") { group songs { predictedRank liking personalization } pairs { choice } }`)}
} } }`;

test.each([
  [[RATINGS, "gala,cy,a,3", "gala,cy,b,4.5"], 'line 3: liking is "4.5"; expected a whole number from 1 to 5'],
  [[RATINGS, "duet,cy,a,3", "gala,zed,a,3"], 'user_id is "zed"; expected a visitor of "gala"'],
  [[RATINGS, "gala,cy,a,3", "gela,cy,a,3"], 'There is no concert "gela"'],
  [["user_id,track_id,liking", "cy,a,3"], "looks like ratings but has no concert column"],
  [["concert,user_id,track_id,stars", "gala,cy,a,3"], "ratings need a liking or a personalization column"],
  [
    ["concert,user_id,pair,choice", "gala,cy,1,first"],
    'choice is "first"; expected 1 to 4, or one of first_much_more',
  ],
  [[PROGRAM, "new,1,a,", "new,3,b,"], "has no song at running_order 2"],
  [[PROGRAM, "new,1,a,", "new,1,b,"], "has two songs at running_order 1"],
  [[PROGRAM, "new,1,a,1", "new,2,b,"], "has 1 of 2 songs in pair 1"],
  [[PROGRAM, "duet,1,a,", "duet,2,c,"], "is stored with another programme"],
  [
    [PREDICTIONS, "duet,ann,c,1,stalls", "duet,ann,a,2,stalls"],
    "differ from the stored ones, which are frozen",
  ],
  [[PREDICTIONS, "duet,new,c,1,"], "rank only 1 of its 2 songs"],
  [
    [PREDICTIONS, "duet,new,c,1,", "duet,new,a,3,"],
    "predicted_rank is 3; expected a whole number or a half from 1 to 2",
  ],
])("%j is refused whole", async (lines, message) => {
  const before = await service.data(EVERYTHING);
  expect(await load(lines)).toContain(message);
  expect(await service.data(EVERYTHING)).toEqual(before);
});

test("skipping invalid rows leaves out, and counts, answers about what the concert lacks", async () => {
  const lines = [RATINGS, "gala,cy,a,3", "gala,zed,a,3", "gala,cy,encore,5"];
  expect(await load(lines, { skipInvalid: true, rejects: newFolder() })).toMatchObject({
    stored: 1,
    leftOut: { "not a visitor of the concert": 1, "not a song of the concert": 1 },
  });
});

test("concerts, frozen ranks and answers survive an export, and importing it again changes nothing", async () => {
  await load([`${RATINGS},personalization`, "gala,ann,a,4,3", "gala,cy,a,3,", "duet,di,c,,1"]);
  await load(["concert,user_id,pair,choice", "gala,bo,1,2", "gala,ann,1,4"]);
  const folder = join(newFolder(), "export");
  await exportStore(service.store, folder);
  expect((await importAll(empty.store, folder)).flatMap(({ problems }) => problems)).toEqual([]);
  expect(await empty.data(EVERYTHING)).toEqual(await service.data(EVERYTHING));
  const again = await importAll(empty.store, folder);
  expect(
    again.flatMap(({ parts, problems }) => [...problems, ...parts.filter(({ stored }) => stored > 0)]),
  ).toEqual([]);
});
