import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { exportStore } from "../../src/export/export-store.js";
import { importAll } from "../concerts/import-text.js";
import { reprise } from "../support/command.js";
import { HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";
import { tablesHolding } from "../support/tables-holding.js";
import { accountRow, extendedRow, useImporter } from "./importer.js";

const importer = useImporter();
const { service } = importer;

const ID = "zelda";
const URI = "spotify:track:0123456789abcdefABCDEF";
const OTHER_URI = "spotify:track:ABCDEF0123456789abcdef";
const SONG = "Secret";
const inHours = (hours) => new Date(Date.now() + hours * HOUR).toISOString();

const erase = (id, where = service) => where.data("mutation ($id: ID!) { eraseUser(id: $id) }", { id });
const holding = (text, where = service) => tablesHolding(where.database.url, text);
const run = (...args) => reprise(args, { env: { DATABASE_URL: service.database.url }, cwd: importer.folder });
const listed = async () =>
  JSON.parse((await run("imports", "--json")).stdout).map(({ file, options }) => `${file} ${options}`.trim());

async function exported(name, where = service) {
  const folder = join(importer.folder, name);
  await exportStore(where.store, folder);
  return folder;
}

/** One row of each kind of file that holds a user's data. */
const FILES = {
  events: `user_id,track_id,timestamp,ms_played,context\n${ID},${SONG},2025-01-06,5,${SONG} mix`,
  users: `user_id,age\n${ID},30`,
  surveys: `user_id,week,score\n${ID},2025-01-06,4`,
  assignments: `experiment,user_id,variant,assigned_at,spend\ne,${ID},a,2025-01-06,3`,
  "undated assignments": `experiment,user_id,variant,spend\nf,${ID},a,3`,
  "spotify-extended": [extendedRow("2022-01-01T10:00:00Z", 1000, SONG, { spotify_track_uri: URI })],
  "spotify-account": [accountRow("2022-02-01 10:00", 1000, SONG)],
  "spotify-playlists": {
    playlists: [
      { items: [{ track: { trackName: SONG, artistName: "Band", trackUri: URI }, addedDate: "2022-01-01" }] },
    ],
  },
  "spotify-library": { tracks: [{ artist: "Band", track: `${SONG} too`, uri: URI }] },
  lastfm: `uts,artist,track\n1640995200,Band,${SONG}`,
  "lastfm-1k": `user_id,scrobbled_at,artist,track\n${ID},2009-01-01T00:00:00Z,Band,${SONG}`,
  listenbrainz: [{ listened_at: 1640995300, track_metadata: { artist_name: "Band", track_name: SONG } }],
  "apple-music": `Event Start Timestamp,Play Duration Milliseconds,Song Name,Artist Name\n2022-01-01T00:00:00Z,5000,${SONG},Band`,
  "spotify-spans": `user_id,first_end,last_end\n${ID},2020-01-01,2020-02-01`,
  "spotify-account-plays": `user_id,track_id,account_end,account_ms\n${ID},${SONG},2020-01-15,5`,
  "listed-tracks": `listed_by,listed_track\n${ID},${SONG}`,
};

test.each(Object.entries(FILES))("%s are left out when they are imported again", async (_, content) => {
  const load = () => importer.import(content, { user: ID });
  expect(await load()).toMatchObject({ read: 1, stored: 1 });
  await erase(ID);
  expect(await load()).toMatchObject({ read: 1, stored: 0, present: 0, leftOut: { erased: 1 } });
  expect([await holding(ID), await holding(SONG), await holding(URI)]).toEqual([[], [], []]);
});

test("no table holds an erased user's id or tracks, even after an earlier export is imported", async () => {
  for (const [kind, content] of Object.entries(FILES)) await importer.import(content, {}, `${ID}/${kind}`);
  await importer.import("concert,running_order,track_id\ngala,1,x\ngala,2,y");
  await importer.import(`concert,user_id,track_id,predicted_rank\ngala,${ID},x,1\ngala,${ID},y,2`);
  await importer.import(`concert,user_id,track_id,liking\ngala,${ID},x,5`);
  await service.addEvents([play(ID, "x", MONDAY)]);
  const backup = await exported("backup");
  expect(await holding(ID)).toEqual(["imports", "listed_tracks", "users"]);

  for (const id of [ID, "me"]) await erase(id);
  expect([await holding(ID), await holding(SONG)]).toEqual([[], []]);
  const reports = await importer.importPath(backup);
  expect(reports.flatMap(({ problems }) => problems)).toEqual([]);
  const leftOut = Object.fromEntries(reports.map(({ parts: [part] }) => [part.kind, part.leftOut]));
  expect(leftOut).toMatchObject({ predictions: { erased: 2 }, ratings: { erased: 1 } });
  expect([await holding(ID), await holding(SONG), await importer.users()]).toEqual([[], [], []]);
  expect(await importer.tracks()).toEqual([{ id: "x" }, { id: "y" }]);
});

test("of a history that runs past the erasure, only the later part is stored", async () => {
  await erase("me");
  const later = extendedRow(inHours(2), 1000, "Song", { spotify_track_uri: OTHER_URI });
  const earlier = ["Song", SONG].map((song) =>
    extendedRow("2022-01-01T10:00:00Z", 1000, song, { spotify_track_uri: URI }),
  );
  const rows = [...earlier, extendedRow(inHours(-1), 1000), later];
  expect(await importer.import(rows)).toMatchObject({ stored: 1, leftOut: { erased: 3 } });
  expect([await holding(SONG), await holding(URI), await holding("2022-01-01")]).toEqual([[], [], []]);
  expect(await holding(OTHER_URI)).toEqual(["track_aliases"]);
  const account = [accountRow(inHours(1).slice(0, 16).replace("T", " "), 1000)];
  expect((await importer.import(account)).leftOut).toEqual({ "covered by the extended history": 1 });
});

test("a play that began before the erasure and ended after it starts no new user", async () => {
  await erase("me");
  expect((await importer.import([extendedRow(inHours(1), 2 * HOUR)])).leftOut).toEqual({ erased: 1 });
  expect(await importer.users()).toEqual([]);
});

test("a service's track stays if a table of features or another user's files have it", async () => {
  const songs = ["Covered", "Featured", "Listed", "Removed"];
  const history = songs.map((song) =>
    extendedRow("2022-01-01T10:00:00Z", 1000, song, { spotify_track_uri: song === "Featured" ? URI : null }),
  );
  await importer.import(history);
  await importer.import(`uri,acousticness,danceability,energy,valence\n${URI},0.1,0.2,0.3,0.4`);
  await importer.import({ tracks: [{ artist: "Band", track: "Listed", uri: OTHER_URI }] }, { user: ID });
  await importer.import([history[3]], { user: ID });
  await importer.import([history[3]], { user: ID, remove: true });
  await importer.import(FILES["spotify-spans"]);
  await importer.import([accountRow("2020-01-15 10:00", 1000, "Covered")], { user: ID });
  const titles = async () => (await importer.tracks()).map(({ title }) => title);
  await erase("me");
  expect(await titles()).toEqual(songs);
  await erase(ID);
  expect(await titles()).toEqual(["Featured"]);
});

test("the list of imports loses an id where it is a word, and the names of the user's own files", async () => {
  const names = ["ann/2025.csv", "plays_ann.csv", "anna.csv", "ann-marie.csv"];
  for (const name of names) importer.write(name, "user_id,age\nann-marie,30\nann,40");
  importer.write("Ann Smith.csv", FILES.lastfm);
  importer.write("mapped.csv", "ann,age\nbo,30");
  await run("import", ...names);
  await run("import", "Ann Smith.csv", "--user", "ann");
  await run("import", "mapped.csv", "--map", "ann=user_id");
  await erase("ann");
  expect((await run("import", "plays_ann.csv")).stdout).toContain(
    "2 read, 0 stored, 1 already present, 1 left out\n  1 left out: erased\n",
  );
  expect(await listed()).toEqual([
    "[erased]/2025.csv",
    "plays_[erased].csv",
    "anna.csv",
    "ann-marie.csv",
    "[erased] --user '[erased]'",
    "mapped.csv --map '[erased]=user_id'",
    "plays_[erased].csv",
  ]);
});

test("a log of songs with no user column is me's, and its name goes with me", async () => {
  importer.write("Ann's plays.csv", "artist,track,timestamp,ms_played\nBand,Song,2025-01-06,45000");
  importer.write("Ann's scrobbles.csv", "artist,track,timestamp\nBand,Song,2025-01-07");
  importer.write("all.csv", "user_id,artist,track,timestamp\nbo,Band,Song,2025-01-07");
  await run("import", "Ann's plays.csv", "Ann's scrobbles.csv", "all.csv");
  await erase("me");
  expect(await listed()).toEqual(["[erased]", "[erased]", "all.csv"]);
});

test("a short number is no id where it is part of a date", async () => {
  const names = ["plays-2026-01-12.csv", "user-12.csv"];
  for (const name of names) importer.write(name, "user_id,age\nbo,30");
  await run("import", ...names);
  await erase("12");
  expect(await listed()).toEqual(["plays-2026-01-12.csv", "user-[erased].csv"]);
});

describe("a restored store", () => {
  const restored = useService();

  test("keeps erased users out, has those who came back, and still knows which tracks are a user's own", async () => {
    await importer.import(FILES["spotify-extended"], { user: "stays" });
    for (const id of [ID, "back"]) await erase(id);
    await service.addEvents([play("back", "t", Date.now() + HOUR)]);
    await service.addUsers([{ id: "back", age: 30 }]);
    const backup = await exported("backup");
    expect(readdirSync(backup)[0]).toBe("01-erasures.jsonl.gz");

    await importAll(restored.store, backup);
    const past = [ID, "back"].map((id) => play(id, "t", MONDAY));
    expect(await restored.addEvents(past)).toEqual({ stored: 0, duplicates: 0, erased: 2 });
    expect(await restored.data("{ users { nodes { id age } } }")).toEqual({
      users: {
        nodes: [
          { id: "back", age: 30 },
          { id: "stays", age: null },
        ],
      },
    });
    expect(await holding(URI, restored)).toEqual(["track_aliases"]);
    await erase("stays", restored);
    expect([await holding(SONG, restored), await holding(URI, restored)]).toEqual([[], []]);
  });
});

describe("a store with erasures and users of its own", () => {
  const other = useService();

  test("carries out an export's erasures once, and keeps what is dated after them", async () => {
    await erase("its own", other);
    const later = Date.now() + HOUR;
    await other.addEvents([play(ID, SONG, MONDAY), play("back", "t", MONDAY), play("back", "t", later)]);
    await other.addUsers([{ id: "back", age: 30 }]);
    await importAll(other.store, importer.write(`${ID}.csv`, FILES.surveys));
    for (const id of [ID, "back"]) await erase(id);
    const backup = await exported("backup");

    const load = async () => (await importAll(other.store, backup))[0].parts[0];
    expect(await load()).toMatchObject({ stored: 2, notes: ["users of this store that it erased: 2"] });
    expect([await holding(ID, other), await holding(SONG, other)]).toEqual([[], []]);
    const BACK = `{ overview { events } user(id: "back") { age } exposureCurve(range: { first: 1, last: 2, minExposures: 1 }) { points { trials } } }`;
    expect(await other.data(BACK)).toEqual({
      overview: { events: 1 },
      user: { age: null },
      exposureCurve: { points: [{ trials: 1 }] },
    });
    const past = [ID, "back", "its own"].map((id) => play(id, "t", MONDAY));
    expect(await other.addEvents(past)).toMatchObject({ erased: 3 });

    await other.addUsers([{ id: "back", age: 31 }]);
    expect(await load()).toMatchObject({ stored: 0, present: 2, notes: [] });
    expect((await other.data(BACK)).user).toEqual({ age: 31 });
  });
});
