import { expect, test } from "@jest/globals";
import { readChanges } from "../../src/store/events/changes/read-changes.js";
import { useImporter } from "../import/importer.js";
import { HOUR, MONDAY, play } from "../support/rows.js";

const { service } = useImporter();

test("a user's changes are read apart, and as one span once there are too many", async () => {
  const version = () => service.store.read(async (reader) => (await reader.state()).version);
  const before = await version();
  const times = [MONDAY, MONDAY + 500 * HOUR];
  for (const time of times) await service.addEvents([play("ann", "x", time)]);
  const after = await version();
  const read = (mostSlices) => service.store.read((reader) => readChanges(reader, before, after, mostSlices));

  expect(await read(2)).toMatchObject([{ rows: 2, slices: times.map((time) => ({ from: time, to: time })) }]);
  expect(await read(1)).toMatchObject([{ rows: 2, slices: [{ from: times[0], to: times[1] }] }]);
});
