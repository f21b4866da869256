import { afterEach, beforeAll, expect, jest, test } from "@jest/globals";
import { Transaction } from "../../src/store/db/transaction.js";
import { range } from "../support/range.js";
import { history, HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const PAGE = `query ($user: ID!, $track: ID!, $first: Int, $after: String) {
  user(id: $user) { plays(track: $track, first: $first, after: $after) { exposure msPlayed cursor } } }`;

const service = useService({ cache: false });
const page = async (variables) => (await service.data(PAGE, variables)).user.plays;
const LENGTHS = [0, 1, 5, 3, 2, 0, 4, 3];

beforeAll(() =>
  service.addEvents([
    ...history("long", "t", "L".repeat(5000)),
    // Three plays at each time. Their contexts' keys run against their order in the history.
    ...range(9).map((n) =>
      play("tied", "t", MONDAY + Math.floor(n / 3) * HOUR, {
        msPlayed: 1000 + n,
        context: `c${2 - (n % 3)}`,
      }),
    ),
    ...LENGTHS.flatMap((length, n) => [
      ...history(`u${n}`, "s", "L".repeat(length)),
      play(`u${n}`, "other", MONDAY),
    ]),
  ]),
);
afterEach(() => jest.restoreAllMocks());

test.each([1, 2, 4, 9])(
  "pages of %i give each play once, in order, though times are equal",
  async (first) => {
    const seen = [];
    let plays;
    do seen.push(...(plays = await page({ user: "tied", track: "t", first, after: seen.at(-1)?.cursor })));
    while (plays.length === first);
    expect(seen.map(({ exposure, msPlayed }) => [exposure, msPlayed])).toEqual(
      range(9).map((n) => [n + 1, 1000 + n]),
    );
  },
);

test.each([0, 1, 3, null])("with first: %s, each of several users gets their own page", async (first) => {
  const { users } = await service.data(
    `query ($ids: [ID!], $first: Int) { users(filter: {ids: $ids}) { nodes { plays(track: "s", first: $first) { exposure } } } }`,
    { first, ids: LENGTHS.map((_, n) => `u${n}`) },
  );
  expect(users.nodes.map(({ plays }) => plays.length)).toEqual(
    LENGTHS.map((all) => Math.min(all, first ?? all)),
  );
});

test("a page deep in a long history reads only its own plays", async () => {
  const after = (await page({ user: "long", track: "t", first: 1000 })).at(-1).cursor;
  const statements = jest.spyOn(Transaction.prototype, "rows");
  const plays = await page({ user: "long", track: "t", first: 3, after });
  expect(plays.map(({ exposure }) => exposure)).toEqual([1001, 1002, 1003]);
  expect((await Promise.all(statements.mock.results.map(({ value }) => value))).flat().length).toBeLessThan(
    10,
  );
});

test("a history that is too long for one page is refused, and never cut short", async () => {
  expect(await service.error(`{ user(id: "long") { plays(track: "t") { exposure } } }`)).toEqual({
    code: "LIMIT_EXCEEDED",
    message: expect.stringMatching(/over 1000 plays.*`first`/),
  });
});

test("a track that does not exist has no plays", async () => {
  expect(await page({ user: "long", track: "none" })).toEqual([]);
});

test("another history's cursor is refused", async () => {
  const [{ cursor }] = await page({ user: "long", track: "t", first: 1 });
  expect((await service.error(PAGE, { user: "tied", track: "t", after: cursor })).code).toBe(
    "BAD_USER_INPUT",
  );
});
