import { expect, test } from "@jest/globals";
import { tracksBy } from "../../src/metrics/catalog/partitions.js";
import { MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();

test("tracks' artists are read again after a change to tracks, and not after one to users", async () => {
  const artists = () => service.store.read((reader) => tracksBy(reader, "artist"));
  const counted = async () =>
    (await service.data("{ trend(metric: {metric: ARTISTS}) { mean } }")).trend.at(-1).mean;
  await service.addEvents([play("ann", "a", MONDAY), play("ann", "b", MONDAY + 1)]);
  await service.addTracks(["a", "b"].map((id) => ({ id, artist: "One" })));
  expect(await counted()).toBe(1);
  const before = await artists();
  await service.addUsers([{ id: "ann", attributes: { plan: "free" } }]);
  expect(await artists()).toBe(before);
  await service.addTracks([{ id: "b", artist: "Two" }]);
  expect(await counted()).toBe(2);
});
