import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { exportStore } from "../../src/export/export-store.js";
import { play } from "../support/rows.js";
import { accountRow, extendedRow, useImporter } from "./importer.js";
import { zip } from "./zip.js";

const importer = useImporter();
const { service } = importer;

const COVERED = "covered by the extended history";
const REPEATED = "another source has the same play";

const history = (...times) => times.map((time) => extendedRow(`${time}Z`, 1000));
const account = (...times) => times.map((time) => accountRow(time, 2000));

describe("account plays", () => {
  const OF_2018 = history("2018-11-30T08:00:10", "2018-02-01T08:00:10");
  const OF_2024 = history("2024-01-01T08:00:10", "2024-12-01T08:00:10");
  const ACCOUNT = account("2018-06-01 08:00", "2022-06-01 08:00", "2024-06-01 08:00");
  const accountYears = async () =>
    (await importer.events())
      .filter((event) => event.includes("|2000|"))
      .map((event) => event.split("|")[2].slice(0, 4));
  const zipOf = (files) =>
    zip(Object.fromEntries(Object.entries(files).map(([name, rows]) => [name, JSON.stringify(rows)])));

  test.each([
    ["separate files", [OF_2024, OF_2018]],
    ["one zip", [zipOf({ "a.json": OF_2024, "b.json": OF_2018 })]],
    ["one joined file", [[...OF_2024, ...OF_2018]]],
    [
      "a zip that also has the videos of all years",
      [
        zipOf({
          "a.json": OF_2018,
          "b.json": OF_2024,
          "Streaming_History_Video_2018-2024.json": history("2022-01-01T08:00:10", "2022-12-01T08:00:10"),
        }),
      ],
    ],
  ])("count in the years between the histories of %s, in either order", async (_, histories) => {
    for (const files of [
      [ACCOUNT, ...histories],
      [...histories, ACCOUNT],
    ]) {
      await importer.empty();
      for (const file of files) await importer.import(file);
      expect(await accountYears()).toEqual(["2022"]);
    }
  });

  test("count in a single year that a joined file lacks", async () => {
    await importer.import(history("2024-12-31T20:00:00", "2026-01-01T10:00:00"));
    await importer.import(account("2025-06-01 08:00"));
    expect(await accountYears()).toEqual(["2025"]);
  });

  test("in a zip are removed with it, though its history went with another zip that had the same", async () => {
    const [first, second] = [ACCOUNT.slice(0, 2), ACCOUNT.slice(1)].map((rows) =>
      zipOf({ "a.json": OF_2018, "b.json": rows }),
    );
    for (const file of [first, second]) await importer.import(file);
    await importer.import(first, { remove: true }, "first.zip");
    await importer.import(second, { remove: true }, "second.zip");
    expect(await importer.events()).toEqual([]);
  });

  test("give way in the small gap between two parts, but not where a part is missing", async () => {
    const middle = history("2023-03-02T09:00:10", "2023-06-01T08:00:10");
    await importer.import(history("2023-06-01T20:00:10", "2023-09-01T08:00:10"));
    await importer.import(history("2023-01-01T08:00:10", "2023-03-01T08:00:10"));
    const between = account("2023-03-01 23:00", "2023-04-01 08:00", "2023-06-01 12:00");
    expect(await importer.import(between)).toMatchObject({ stored: 3, leftOut: {} });
    expect((await importer.import(middle)).notes).toEqual(["plays from account data that gave way to it: 3"]);
    expect((await importer.import(between)).leftOut).toEqual({ [COVERED]: 3 });
    expect((await importer.import(middle, { remove: true })).notes).toEqual([
      "plays from account data that came back: 3",
    ]);
  });

  test("stay covered while another history has the same span", async () => {
    const fuller = [...OF_2018, ...history("2018-07-01T08:00:10")];
    for (const file of [ACCOUNT, OF_2018, fuller]) await importer.import(file);
    await importer.import(fuller, { remove: true });
    expect(await accountYears()).toEqual(["2022", "2024"]);
  });

  test("from an export of 0.1.0, which lists them twice, still give way", async () => {
    await importer.import("user_id,track_id,timestamp,ms_played\nme,Band - Song,2018-06-01T07:59:58Z,2000");
    await importer.import(
      "user_id,track_id,account_end,account_ms\nme,Band - Song,2018-06-01T08:00:00Z,2000",
    );
    expect(await accountYears()).toEqual(["2018"]);
    await importer.import(OF_2018);
    expect(await accountYears()).toEqual([]);
  });
});

describe("a scrobble", () => {
  const at = (time) => Date.parse(`2023-05-01T${time}Z`);
  const lastfm = (...times) =>
    ["uts,artist,track", ...times.map((time) => `${at(time) / 1000},Band,Song`)].join("\n");
  const listenBrainz = (...times) =>
    times.map((time) => ({
      listened_at: at(time) / 1000,
      track_metadata: { artist_name: "Band", track_name: "Song" },
    }));
  const spotify = (...plays) =>
    plays.map(([start, ms]) => extendedRow(new Date(at(start) + ms).toISOString(), ms));
  /** Each play's start, with its duration in seconds if it has one. */
  const plays = async () =>
    (await importer.events())
      .map((event) => event.split("|"))
      .map(([, , time, , ms]) => `${time.slice(11, 19)}${ms < 0 ? "" : ` ${ms / 1000}`}`);

  const FILES = {
    spotify: spotify(["09:00:03", 180_000], ["12:00:00", 4000]),
    account: [accountRow("2023-05-01 09:03", 180_000), accountRow("2023-05-01 18:03", 180_000)],
    lastfm: lastfm("09:00:00", "15:00:00", "18:00:20"),
    listenBrainz: listenBrainz("09:03:03", "15:00:41", "21:00:00"),
  };

  test("gives way to the same play from a fuller source, says so, and comes back", async () => {
    await importer.import(FILES.lastfm);
    expect(await importer.import(FILES.spotify)).toMatchObject({
      stored: 2,
      notes: ["scrobbles that gave way to it: 1"],
    });
    expect(await importer.import(FILES.lastfm)).toMatchObject({
      stored: 0,
      present: 2,
      leftOut: { [REPEATED]: 1 },
    });
    expect(await plays()).toEqual(["09:00:03 180", "12:00:00 4", "15:00:00", "18:00:20"]);
    expect((await importer.import(FILES.spotify, { remove: true })).notes).toEqual([
      "scrobbles that came back: 1",
    ]);
    expect(await plays()).toEqual(["09:00:00", "15:00:00", "18:00:20"]);
  });

  test("counts once, whatever the order of imports and removals, and after an export", async () => {
    const step = fc.tuple(fc.constantFrom(...Object.keys(FILES)), fc.constantFrom(false, false, true));
    let run = 0;
    const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 8 }), async (steps) => {
      await importer.empty();
      const has = {};
      for (const [name, remove] of steps) {
        if (!remove || has[name]) await importer.import(FILES[name], { remove });
        has[name] = !remove;
      }
      // Each play as the fullest source tells it. Without a duration, nothing ties 09:03:03 to 09:00:00.
      const morning = has.spotify ? "09:00:03 180" : has.account && "09:00:00 180";
      const expected = [
        morning ? [morning] : [has.lastfm && "09:00:00", has.listenBrainz && "09:03:03"],
        has.spotify && "12:00:00 4",
        has.lastfm ? "15:00:00" : has.listenBrainz && "15:00:41",
        has.account ? "18:00:00 180" : has.lastfm && "18:00:20",
        has.listenBrainz && "21:00:00",
      ]
        .flat()
        .filter(Boolean);
      const state = async () => [
        await plays(),
        (await service.data("{ overview { events } }")).overview.events,
      ];
      expect(await state()).toEqual([expected, expected.length]);

      if (run++ % 5 > 0) return;
      const backup = join(importer.folder, `backup-${run}`);
      await exportStore(service.store, backup);
      await importer.empty();
      await importer.importPath(backup);
      expect(await state()).toEqual([expected, expected.length]);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test("of a song on repeat gives way to only one play", async () => {
    await importer.import(lastfm("09:00:00", "09:01:00", "09:02:00"));
    await importer.import(listenBrainz("09:00:01", "09:01:01", "09:02:01"));
    expect(await plays()).toEqual(["09:00:00", "09:01:00", "09:02:00"]);
    await importer.import(spotify(["09:00:00", 60_000], ["09:01:00", 60_000]));
    expect(await plays()).toEqual(["09:00:00 60", "09:01:00 60", "09:02:00"]);
  });

  test("gives way to a live play, but not to a short skip, a distant play or another user's", async () => {
    await importer.import(lastfm("09:00:00", "10:00:00", "11:00:00", "12:00:00"));
    await service.addEvents([
      play("me", "Band - Song", at("09:00:05"), { msPlayed: 90_000 }),
      play("me", "Band - Song", at("10:00:05"), { msPlayed: 3000 }),
      play("me", "Band - Song", at("11:05:00"), { msPlayed: 90_000 }),
      play("you", "Band - Song", at("12:00:05"), { msPlayed: 90_000 }),
    ]);
    expect((await plays()).filter((told) => !told.includes(" "))).toEqual([
      "10:00:00",
      "11:00:00",
      "12:00:00",
    ]);
  });
});

describe("several people's rows in a service's layout", () => {
  const listens = (...names) =>
    names.map((user_name) => ({
      user_name,
      listened_at: 1_650_000_000,
      track_metadata: { artist_name: "Band", track_name: "Song" },
    }));
  const ids = async () => (await importer.users()).map(({ id }) => id);

  test.each([
    ["user_name", listens(...Array(300).fill("ida"), "max")],
    [
      "username",
      ["ida", "max"].map((username) => extendedRow("2022-01-01T10:00:00Z", 5, "Song", { username })),
    ],
    ["user", "User,uts,artist,track\nida,1650000000,Band,Song\nmax,1650000000,Band,Song"],
    ["account", ["ida", "max"].map((name) => ({ ...accountRow("2022-01-01 10:00", 5), account: name }))],
    [
      "user_name",
      zip({ "ida.json": JSON.stringify(listens("ida")), "max.json": JSON.stringify(listens("max")) }),
    ],
  ])("are refused, with their column %s", async (column, content) => {
    expect(
      await importer.problems(content, { skipInvalid: true, rejects: importer.folder, user: "ida" }),
    ).toEqual([
      expect.stringContaining(
        `its column ${column} names more than one account; pass --map ${column}=user_id`,
      ),
    ]);
    expect(await ids()).toEqual([]);
  });

  test("become users, or one user, as the refusal advises", async () => {
    await importer.import(listens("ida", "max"), { map: [["user_name", "user_id"]] });
    expect(await ids()).toEqual(["ida", "max"]);
    await importer.empty();
    await importer.import(listens("ida", "max"), { map: [["user_name", ""]] });
    expect(await ids()).toEqual(["me"]);
  });

  test("are not one person's rows, whose account name is not stored", async () => {
    await importer.import(listens("ida", "Ida", null));
    expect(await ids()).toEqual(["me"]);
  });
});
