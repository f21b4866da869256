import { expect, test } from "@jest/globals";
import { range } from "../support/range.js";
import { DAY, MONDAY, play, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();

test("a trend counts a user in the weeks at whose start they passed its filter", async () => {
  // Each week ann listens once and bo three times. Bo upgrades on the Tuesday of the second week.
  await service.addEvents(
    range(3).flatMap((week) =>
      ["ann", "bo", "bo", "bo"].map((id, at) => play(id, "x", MONDAY + week * WEEK + at)),
    ),
  );
  await service.addUsers([
    ...["ann", "bo"].map((id) => ({ id, since: MONDAY, attributes: { plan: "free" } })),
    { id: "bo", since: MONDAY + WEEK + DAY, attributes: { plan: "paid" } },
  ]);
  const trendOf = async (plan) => {
    const users = `{ attributes: [{ name: "plan", in: ["${plan}"] }] }`;
    const query = `{ trend(metric: { metric: LISTENS }, users: ${users}, from: "2025-01-06") { users mean } }`;
    return (await service.data(query)).trend.map(({ users, mean }) => [users, mean]);
  };
  expect(await trendOf("free")).toEqual([
    [2, 2],
    [2, 2],
    [1, 1],
  ]);
  expect(await trendOf("paid")).toEqual([
    [0, null],
    [0, null],
    [1, 3],
  ]);
});
