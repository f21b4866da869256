import { beforeAll, expect, test } from "@jest/globals";
import { profilesOf } from "../../src/metrics/taste/profiles.js";
import { findKeys } from "../../src/store/catalog/keys.js";
import { near } from "../support/near.js";
import { history } from "../support/rows.js";
import { useService } from "../support/service.js";
import { album, CALM, fillHall, listensTo, LOUD, refusal, track } from "./hall.js";

// One test changes the tastes of the hall's own users, so it has a hall to itself.
const [service, changing] = [useService(), useService()];
beforeAll(() => Promise.all([service, changing].map(fillHall)));

async function taste(id, fields) {
  return (await service.data(`{ user(id: "${id}") { taste { ${fields} } } }`)).user.taste;
}

test("a listener of two sounds has a component for each on every feature", async () => {
  await service.addEvents(listensTo("both", [...CALM, ...LOUD.slice(0, 5)]));
  const components = near([
    { weight: 0.8, mean: 0.1, variance: 0.001 },
    { weight: 0.2, mean: 0.9, variance: 0.001 },
  ]);
  expect(
    await taste(
      "both",
      "tracks mixtures { feature components { weight mean variance } } genres { genre share }",
    ),
  ).toEqual({
    tracks: 25,
    mixtures: ["ACOUSTICNESS", "DANCEABILITY", "ENERGY", "VALENCE"].map((feature) => ({
      feature,
      components,
    })),
    genres: [
      { genre: "calm", share: 0.8 },
      { genre: "loud", share: 0.2 },
    ],
  });
});

test("skipped tracks, and those that lack a feature, do not count towards the 20 of a profile", async () => {
  await service.addTracks([{ ...track("partial", 0.9), valence: null }]);
  await service.addEvents([...history("di", "partial", "LL"), ...history("di", "loud000", "SS")]);
  expect(await taste("di", "tracks")).toBeNull();
  await service.addTracks([{ id: "partial", valence: 0.9 }]);
  expect(await taste("di", "tracks")).toEqual({ tracks: 20 });
});

test("the top tracks are the 150 with most listens, ties going to the lowest id", async () => {
  const many = album("many", 0.5, 160);
  for (const half of [many.slice(80), many.slice(0, 80)]) await service.addTracks(half);
  await service.addEvents([...listensTo("fan", many), ...history("fan", "many159", "LS".repeat(35))]);
  expect(await taste("fan", "tracks topTracks(first: 150) { track { id } listens }")).toEqual({
    tracks: 150,
    topTracks: [
      { track: { id: "many159" }, listens: 35 },
      ...many.slice(0, 149).map(({ id }) => ({ track: { id }, listens: 1 })),
    ],
  });
});

test("a score is N + 1 less the mean rank on the features, and ties share the mean rank", async () => {
  await service.addTracks([track("twin", 0.3), { ...track("odd", 0.1), energy: 1 }]);
  // By hand, for Ann. On three features: odd 1, b and twin 2.5, d 4. On energy: b and twin 1.5, d 3, odd 4.
  expect(
    (await taste("ann", `rank(candidates: ["twin", "d", "odd", "b", "d"]) { track { id } rank score }`)).rank,
  ).toEqual([
    { track: { id: "odd" }, rank: 1, score: 3.25 },
    { track: { id: "b" }, rank: 2.5, score: 2.75 },
    { track: { id: "twin" }, rank: 2.5, score: 2.75 },
    { track: { id: "d" }, rank: 4, score: 1.25 },
  ]);
});

test("a match is the density with 0.05² added to each variance", async () => {
  // The density at 0.16 is exp(-0.06² / 2v) of the peak at 0.1: 0.60 for v = 0.0035, but 0.17 for v = 0.001.
  // That at 0.9 is 0.25 of it either way.
  await service.addTracks([track("close", 0.16)]);
  await service.addEvents(listensTo("wide", [...CALM, ...LOUD.slice(0, 5)]));
  expect((await taste("wide", `rank(candidates: ["d", "close"]) { track { id } }`)).rank[0].track.id).toBe(
    "close",
  );
});

test("a candidate that is unknown, or lacks a feature, is named", async () => {
  await service.addTracks([{ id: "demo", energy: 0.5, valence: 0.5 }]);
  const rank = (ids) =>
    service.error(`query ($ids: [ID!]!) { user(id: "ann") { taste { rank(candidates: $ids) { rank } } } }`, {
      ids,
    });
  expect(await rank(["a", "demo"])).toEqual(
    refusal(
      'candidates names tracks that lack audio features: "demo" (no acousticness, danceability). Import them, or leave them out.',
    ),
  );
  expect(await rank(["a", "nope"])).toEqual(
    refusal('candidates names tracks that the store lacks: "nope". Import them, or leave them out.'),
  );
  expect(await rank([])).toEqual(refusal("The length of candidates is 0; expected 1 to 2000"));
});

test("only a user whose top tracks changed is fitted again", async () => {
  const read = () =>
    changing.store.read(async (reader) =>
      profilesOf(reader, await findKeys(reader, "users", ["ann", "bo", "cy"])),
    );
  const [ann, bo, cy] = await read();
  await changing.addEvents([...history("bo", "d", "S"), ...history("cy", "a", "L")]);
  const after = await read();
  expect(after[0]).toBe(ann);
  expect(after[1].mixtures).toBe(bo.mixtures);
  expect([cy.keys.length, after[2].keys.length]).toEqual([20, 21]);
  expect(after[2].mixtures[0].components).toHaveLength(2);

  await changing.addTracks([track("unrelated", 0.5)]);
  expect((await read())[0].mixtures).toBe(ann.mixtures);
  await changing.addTracks(album("calm", 0.2));
  expect((await read())[0].mixtures[0].components[0].mean).toBeCloseTo(0.2);
});
