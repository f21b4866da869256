import { beforeAll, expect, test } from "@jest/globals";
import { askerWith } from "../support/public-key.js";
import { range } from "../support/range.js";
import { MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();
const OVERVIEW = "{ overview { events eventNames eventProperties { name values hasMoreValues } } }";
const own = (userId, name, more = {}) => play(userId, null, MONDAY, { name, msPlayed: null, ...more });
const sessions = range(101).map((number) => `s${String(number).padStart(3, "0")}`);

beforeAll(() =>
  service.addEvents([
    ...sessions.map((session, user) =>
      own(`u${user}`, "impression", { properties: { session, os: user % 2 ? "ios" : "Web" } }),
    ),
    own("u0", "purchase", { value: 9.99 }),
    own("u1", "refund", { id: "corrected" }),
    play("u1", "x", MONDAY, { id: "corrected" }),
  ]),
);

test("the overview lists the names that events have now, and each property with its first values", async () => {
  expect((await service.data(OVERVIEW)).overview).toEqual({
    events: 103,
    eventNames: ["impression", "play", "purchase"],
    eventProperties: [
      { name: "os", values: ["Web", "ios"], hasMoreValues: false },
      { name: "session", values: sessions.slice(0, 100), hasMoreValues: true },
    ],
  });
});

test("an aggregates key learns only the names of many users' events, and no property", async () => {
  const ask = await askerWith(service, "aggregates");
  expect((await ask(OVERVIEW)).data.overview).toEqual({
    events: 103,
    eventNames: ["impression"],
    eventProperties: [],
  });
});
