import { beforeAll, describe, expect, jest, test } from "@jest/globals";
import { simulateListeners } from "../../seeds/listeners.js";
import { DROPPED_TRACKS, simulateRepeats } from "../../seeds/repeats.js";
import { Transaction } from "../../src/store/db/transaction.js";
import { history } from "../support/rows.js";
import { useService } from "../support/service.js";

describe("on the simulated service", () => {
  const service = useService({ cache: false });
  const options = { size: 3000, seed: 1, swing: 8, droppedShare: 0.2 };

  beforeAll(async () => {
    const { tracks, events } = simulateRepeats(options);
    await service.addUsers(simulateListeners(options));
    await service.addTracks(tracks);
    await service.addEvents(events());
  });

  test("new releases rise to their planted peak of 12 and fall, and classics only fall", async () => {
    const { fresh, classic } = await service.data(`{
      fresh: exposureCurve(tracks: {releasedFrom: "2025-01-01"}) { fit { shape peakInterval { lower upper } } }
      classic: exposureCurve(tracks: {releasedTo: "1999-12-31"}) { fit { shape peak } } }`);
    expect([fresh.fit.shape, classic.fit.shape]).toEqual(["INVERTED_U", "FALLING"]);
    expect(classic.fit.peak).toBe(null);
    expect(fresh.fit.peakInterval.lower).toBeLessThan(12);
    expect(fresh.fit.peakInterval.upper).toBeGreaterThan(12);
  });

  test("the flat tracks that people drop seem to move, and get no shape", async () => {
    const { exposureCurves } = await service.data(
      `query ($ids: [ID!]) { exposureCurves(by: {field: TRACK}, tracks: {ids: $ids}) { curve { fit { countedShape shape } } } }`,
      { ids: DROPPED_TRACKS },
    );
    expect(exposureCurves.map(({ curve }) => curve.fit)).toEqual(
      DROPPED_TRACKS.map(() => ({
        countedShape: expect.stringMatching(/RISING|INVERTED_U/),
        shape: "INCONCLUSIVE",
      })),
    );
  });

  test("age bands come in age order, and younger listeners swing more", async () => {
    const { exposureCurves } = await service.data(
      `{ exposureCurves(by: {field: AGE_BAND}) { label curve { fit { decline } } } }`,
    );
    const declines = exposureCurves.map(({ curve }) => curve.fit.decline);
    expect(exposureCurves.map(({ label }) => label)).toEqual(["to 21", "22 to 27", "from 28"]);
    expect(declines).toEqual(declines.toSorted((a, b) => b - a));
  });

  test.each([
    ["HISTORIES", ({ histories }) => -histories],
    ["PEAK", ({ fit }) => fit?.peak ?? 1e9],
    ["DECLINE", ({ fit }) => -(fit?.decline ?? -1)],
  ])("paging by %s visits every group once, in order", async (orderBy, key) => {
    const query = `query ($orderBy: CurveOrder, $first: Int, $after: String) {
      exposureCurves(by: {field: TRACK}, orderBy: $orderBy, first: $first, after: $after) {
        label cursor track { id } curve { histories fit { peak decline } } } }`;
    const page = async (variables) => (await service.data(query, { orderBy, ...variables })).exposureCurves;
    const paged = [];
    for (
      let rows = await page({ first: 50 });
      rows.length > 0;
      rows = await page({ first: 50, after: rows.at(-1).cursor })
    )
      paged.push(...rows);

    expect(paged).toHaveLength(124);
    expect(paged).toEqual(
      (await page({ first: 1000 })).toSorted(
        (a, b) => key(a.curve) - key(b.curve) || (a.label < b.label ? -1 : 1),
      ),
    );
    expect(paged.map(({ track }) => track.id)).toEqual(paged.map(({ label }) => label));
  });

  test("a page of 100 tracks with their curves takes a handful of statements, and each curve is that track's", async () => {
    const statements = jest.spyOn(Transaction.prototype, "enqueue");
    const { tracks } = await service.data(
      `{ tracks(first: 100) { nodes { id exposureCurve { histories fit { decline } } } } }`,
    );
    expect(statements.mock.calls.length).toBeLessThan(6);
    statements.mockRestore();
    const alone = await service.data(
      `{ exposureCurve(tracks: {ids: ["t067"]}) { histories fit { decline } } }`,
    );
    expect(tracks.nodes[67]).toEqual({ id: "t067", ...alone });
  });
});

describe("on a few histories", () => {
  const service = useService();
  const groups = async (by) =>
    (
      await service.data(
        `{ exposureCurves(by: ${by}, range: {last: 2}) { label artist curve { histories } } }`,
      )
    ).exposureCurves.map(({ label, artist, curve }) => [label, artist, curve.histories]);

  beforeAll(async () => {
    await service.addUsers([
      { id: "a", age: 21, attributes: { country: "FR" } },
      { id: "b", age: 22, attributes: { country: "BR" } },
    ]);
    await service.addTracks([
      { id: "1", artist: "Ann", album: "Live" },
      { id: "2", artist: "Bob", album: "Live" },
    ]);
    await service.addEvents(
      ["a1", "a2", "b2", "c2", "c3"].flatMap(([user, track]) => history(user, track, "LS")),
    );
  });

  test("albums of one title by different artists are different groups, and a track without one is in none", async () => {
    expect(await groups("{field: ALBUM}")).toEqual([
      ["Live", "Bob", 3],
      ["Live", "Ann", 1],
    ]);
  });

  test("groups follow a change to the catalog", async () => {
    expect(await groups(`{field: USER_ATTRIBUTE, name: "country"}`)).toEqual([
      ["FR", null, 2],
      ["BR", null, 1],
    ]);
    await service.addUsers([{ id: "c", attributes: { country: "BR" } }]);
    expect(await groups(`{field: USER_ATTRIBUTE, name: "country"}`)).toEqual([
      ["BR", null, 3],
      ["FR", null, 2],
    ]);
  });

  test("an age bound belongs to the younger band, and an empty band is listed", async () => {
    expect(await groups("{field: AGE_BAND}")).toEqual([
      ["to 21", null, 2],
      ["22 to 27", null, 1],
      ["from 28", null, 0],
    ]);
  });

  test.each([
    ["by: {field: USER_ATTRIBUTE}", "by.name"],
    ["by: {field: AGE_BAND, ageBounds: [30, 20]}", "by.ageBounds"],
    ["by: {field: TRACK}, first: 1001", "first"],
    [`by: {field: TRACK}, after: "nonsense"`, "after"],
  ])("%s is refused by name", async (args, name) => {
    expect(await service.error(`{ exposureCurves(${args}) { label } }`)).toEqual({
      code: "BAD_USER_INPUT",
      message: expect.stringMatching(`^${name} is `),
    });
  });
});
