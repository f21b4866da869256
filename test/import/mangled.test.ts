import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { accountRow, extendedRow, useImporter } from "./importer.js";
import { zip } from "./zip.js";

const importer = useImporter();

const RUNS = Number(process.env.MANGLED_RUNS ?? 100);
const days = [1, 2, 3, 4, 5, 6];
const EVENTS = `user_id,track_id,timestamp,ms_played,context\n${days.map((day) => `u${day % 2},"t, ${day}",2025-01-0${day}T10:00:00Z,${day}0000,radio\n`).join("")}`;
const HISTORY = JSON.stringify(days.map((day) => extendedRow(`2022-01-0${day}T10:00:00Z`, day * 1000)));

const SAMPLES = {
  events: () => EVENTS,
  "events of any name": () =>
    days
      .map((day) => ({
        user_id: "u",
        timestamp: `2025-01-0${day}`,
        event: "paid",
        value: day,
        properties: { os: "ios" },
      }))
      .map((record) => JSON.stringify(record))
      .join("\n"),
  tracks: () =>
    `track_id;release_date;energy;label\n${days.map((day) => `t${day};2${day}.01.2020;0,${day};Indie\n`).join("")}`,
  "an extended history": () => HISTORY,
  "account data": () =>
    days.map((day) => JSON.stringify(accountRow(`2022-01-0${day} 10:00`, day))).join("\n"),
  gzip: () => gzipSync(EVENTS),
  zip: () => zip({ "events.csv": EVENTS, "history.json": HISTORY }),
  Parquet: async () => readFileSync(await importer.parquet(`from '${importer.write("events.csv", EVENTS)}'`)),
};

const PIECES = [
  '"',
  ",",
  ";",
  "\n",
  "\r",
  "\0",
  "\\",
  "\\ud800",
  "\\u0000",
  "{",
  "}",
  "[",
  "]",
  "-",
  "9",
  "1e400",
  "99999999999999999999",
  "null",
  "__proto__",
];
const inserted = fc.oneof(
  fc.constantFrom(...PIECES).map((piece) => Buffer.from(piece)),
  fc.uint8Array({ maxLength: 2 }),
);
const cut = fc.constantFrom(0, 0, 1, 1, 1, 2, 20, Infinity);
const edits = fc.array(fc.record({ at: fc.nat(2 ** 20), cut, inserted }), { minLength: 1, maxLength: 3 });

/** An edit either overwrites, which keeps the offsets in a binary file, or cuts and inserts. */
function mangle(bytes, { at, cut, inserted }) {
  const start = at % (bytes.length + 1);
  return Buffer.concat([
    bytes.subarray(0, start),
    inserted,
    bytes.subarray(start + (cut === 1 ? inserted.length : cut)),
  ]);
}

test.each(Object.keys(SAMPLES))(
  "mangled %s: stored whole with counts that add up, or refused with nothing stored",
  async (name) => {
    const sample = Buffer.from(await SAMPLES[name]());
    const outcomes = new Set();
    const property = fc.asyncProperty(edits, fc.boolean(), async (changes, skipInvalid) => {
      const path = importer.write("mangled", changes.reduce(mangle, sample));
      const reports = await importer.importPath(path, { skipInvalid, rejects: importer.folder });
      const parts = reports.flatMap((report) => report.parts);
      const isRefused = reports.some(({ problems }) => problems.length > 0);
      outcomes.add(isRefused);
      const [held] = await importer.rows(
        `select (select count(*) from events) as events, (select count(*) from users) + (select count(*) from tracks) as catalog`,
      );
      if (isRefused) return void expect([parts, held]).toEqual([[], { events: 0, catalog: 0 }]);

      for (const { read, stored, present, leftOut } of parts)
        expect(Object.values<number>(leftOut).reduce((sum, rows) => sum + rows, stored + present)).toBe(read);
      const ofEvents = parts.filter(({ kind }) => !["users", "tracks"].includes(kind));
      expect(held.events).toBe(ofEvents.reduce((sum, { stored }) => sum + stored, 0));
      await importer.empty();
    });
    await fc.assert(property, {
      seed: Number(process.env.MANGLED_SEED ?? 1),
      numRuns: RUNS,
      endOnFailure: true,
    });
    expect(outcomes).toContain(true);
  },
  600_000,
);
