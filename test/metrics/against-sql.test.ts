import { expect, test } from "@jest/globals";
import { Random } from "../../src/runtime/random.js";
import { openEngine } from "../engine/engines.js";
import { createDatabase } from "../support/database.js";
import { range } from "../support/range.js";
import { DAY, MONDAY, WEEK } from "../support/rows.js";
import { BUILT_IN, definitionOf, PlainSql } from "./plain-sql.js";
import { iso, PLANS, PROPERTIES, RandomInputs, USERS, WEEKS } from "./random-inputs.js";

const SEEDS = range(1, 1 + Number(process.env.METRIC_RUNS ?? 9));

const POINT = "start complete users activeUsers mean";
const SPAN = "$metric: MetricInput!, $surface: String, $from: Date, $to: Date";
const TREND = "metric: $metric, surface: $surface, from: $from, to: $to, grain: $grain, users: $users";
const METRIC_WEEK = "week complete value zScore ratio baseline { weeks mean standardDeviation }";
const MEANS = "metrics { variants { variant users mean } }";

const dateOf = (time) => iso(time).slice(0, 10);

/** `actual`, with each number that is within rounding error of the expected one replaced by that. */
function snapped(actual, expected) {
  if (typeof actual === "number" && typeof expected === "number")
    return Math.abs(actual - expected) <= 1e-9 * Math.max(1, Math.abs(expected)) ? expected : actual;
  if (Array.isArray(actual)) return actual.map((item, index) => snapped(item, expected?.[index]));
  if (typeof actual !== "object" || actual === null) return actual;
  return Object.fromEntries(
    Object.entries(actual).map(([key, value]) => [key, snapped(value, expected?.[key])]),
  );
}

function agree(question, actual, expected) {
  try {
    expect(snapped(actual, expected)).toEqual(expected);
  } catch (error) {
    error.message = `${JSON.stringify(question)}\n${error.message}`;
    throw error;
  }
}

/** One random log, of which the product and plain SQL are asked the same questions. */
class Trial {
  random;
  inputs;
  users;

  constructor(
    seed,
    readonly running,
    readonly sql,
  ) {
    this.random = new Random(seed);
    this.inputs = new RandomInputs(this.random);
    this.users = this.inputs.users();
  }

  data(query, variables = {}) {
    return this.running.data(query, JSON.parse(JSON.stringify(variables))).catch((error) => {
      throw new Error(`${JSON.stringify(variables)}\n${error.message}`);
    });
  }

  write(mutation, argument, type, rows) {
    return this.data(`mutation ($rows: ${type}) { ${mutation}(${argument}: $rows) { __typename } }`, {
      rows,
    });
  }

  async begin() {
    await this.addEvents(600);
    await this.write("upsertUsers", "users", "[UserInput!]!", this.users);
    await this.write(
      "recordAssignments",
      "assignments",
      "[AssignmentInput!]!",
      this.inputs.assignments("trial"),
    );
    await this.describeTracks();
  }

  addEvents(count) {
    return this.write("recordEvents", "events", "[EventInput!]!", this.inputs.moreEvents(count));
  }

  describeTracks() {
    return this.write("upsertTracks", "tracks", "[TrackInput!]!", this.inputs.tracks());
  }

  /** Which days are covered has tests of its own, and is taken as given. */
  async refresh() {
    const { overview } = await this.data("{ overview { logEnd coveredDays { from days } } }");
    const coveredDays = overview.coveredDays.flatMap(({ from, days }) =>
      range(days).map((day) => Date.parse(from) + day * DAY),
    );
    await this.sql.refresh({ users: this.users, coveredDays, logEnd: Date.parse(overview.logEnd) });
  }

  /** Some periods, which may begin before the log and end after it. */
  span(grain) {
    const [length, periods] = grain === "DAY" ? [DAY, 7 * WEEKS] : [WEEK, WEEKS];
    const first = this.random.below(periods - 2) - 2;
    const starts = range(first, Math.min(periods + 1, first + 3 + this.random.below(16))).map(
      (period) => MONDAY + period * length,
    );
    const anyDay = (start) => dateOf(start + this.random.below(length));
    return { starts, from: anyDay(starts[0]), to: anyDay(starts.at(-1)) };
  }

  trendQuestion(grain = this.random.pick(["WEEK", "DAY"])) {
    const { inputs } = this;
    const metric = inputs.metric({ weekly: grain === "WEEK" });
    return { metric, grain, surface: inputs.surface(), users: inputs.userFilter(), ...this.span(grain) };
  }

  async checkTrend({ starts, ...question }) {
    const { trend } = await this.data(
      `query (${SPAN}, $grain: Grain!, $users: UserFilter) { trend(${TREND}) { ${POINT} } }`,
      question,
    );
    agree(question, trend, await this.sql.trend(question, starts));
  }

  /** A part with nobody in it, or with none of the events, need not be listed. */
  async checkTrends(by, parts) {
    let asked = this.trendQuestion();
    while (by.field === "EVENT_PROPERTY" && definitionOf(asked.metric).measure.love)
      asked = this.trendQuestion();
    const { starts, ...question } = { ...asked, by };
    const { trends } = await this.data(
      `query (${SPAN}, $grain: Grain!, $users: UserFilter, $by: Breakdown!) {
        trends(${TREND}, by: $by) { label points { ${POINT} } } }`,
      question,
    );
    const expected = [];
    for (const [label, part] of parts) {
      const points = await this.sql.trend(question, starts, part);
      const shows = points.some(({ users, mean }) => (part.properties ? mean : users));
      if (shows || trends.some((trend) => trend.label === label)) expected.push({ label, points });
    }
    agree(question, trends, expected);
  }

  async checkSplits() {
    const ofValues = (kind, name, values) =>
      values.toSorted().map((value) => [value, { [kind]: [{ name, in: [value] }] }]);
    const name = this.random.pick(Object.keys(PROPERTIES));
    await this.checkTrends({ field: "EVENT_PROPERTY", name }, ofValues("properties", name, PROPERTIES[name]));
    await this.checkTrends({ field: "USER_ATTRIBUTE", name: "plan" }, ofValues("attributes", "plan", PLANS));
    await this.checkTrends({ field: "AGE_BAND" }, [
      ["to 21", { ages: [0, 21] }],
      ["22 to 27", { ages: [22, 27] }],
      ["from 28", { ages: [28, 200] }],
    ]);
  }

  async checkUser() {
    const { starts, ...span } = this.span("WEEK");
    const question = {
      id: this.random.pick(USERS),
      metric: this.inputs.metric(),
      surface: this.inputs.surface(),
      ...span,
    };
    const { user } = await this.data(
      `query ($id: ID!, ${SPAN}) { user(id: $id) {
        trend(metric: $metric, surface: $surface, from: $from, to: $to) { ${METRIC_WEEK} }
        weeks(surface: $surface) { week metric(metric: $metric) { ${METRIC_WEEK} } } } }`,
      question,
    );
    const listed = user.weeks.map(({ week }) => Date.parse(week));
    agree(
      question,
      { trend: user.trend, weeks: user.weeks.map(({ metric }) => metric) },
      { trend: await this.sql.weeks(question, starts), weeks: await this.sql.weeks(question, listed) },
    );
  }

  windowed(metric) {
    const fromDay = this.random.pick([0, 1, 7, 20]);
    const window = { fromDay, toDay: fromDay + this.random.pick([1, 7, 25]) };
    return metric.normalized || definitionOf(metric).measure.love ? metric : { ...metric, window };
  }

  async checkReadout(drawn, { byWeek = false } = {}) {
    const { inputs } = this;
    const endsAt = inputs.maybe(0.6, () => inputs.time(50));
    await this.write("defineExperiment", "input", "ExperimentInput!", {
      name: "trial",
      endsAt: endsAt ? iso(endsAt) : null,
    });
    const metrics = [...new Map(drawn.map((metric) => [JSON.stringify(metric), metric])).values()];
    const shared = { surface: inputs.surface(), users: inputs.userFilter() };
    for (const cuped of [false, true]) {
      const { experiment } = await this.data(
        `query ($metrics: [MetricInput!], $surface: String, $cuped: Boolean!, $users: UserFilter) {
          experiment(name: "trial") { readout(metrics: $metrics, surface: $surface, cuped: $cuped, users: $users) {
            ${MEANS} ${byWeek ? `byWeek { label ${MEANS} }` : ""} } } }`,
        { ...shared, metrics, cuped },
      );
      const { readout } = experiment;
      for (const [index, metric] of metrics.entries()) {
        for (const week of [undefined, ...(byWeek ? this.inputs.some(range(9), 3) : [])]) {
          const question = {
            ...shared,
            experiment: "trial",
            metric,
            cuped,
            endsAt: endsAt ?? 9e12,
            week,
          };
          const expected = await this.sql.variants(question);
          const part =
            week === undefined ? readout : readout.byWeek.find(({ label }) => label === `week ${week + 1}`);
          if (part || expected.some(({ users }) => users > 0))
            agree(question, part?.metrics[index].variants, expected);
        }
      }
    }
  }

  async checkSome() {
    await this.refresh();
    for (let turn = 0; turn < 8; turn++) await this.checkTrend(this.trendQuestion());
    for (let turn = 0; turn < 4; turn++) await this.checkUser();
    await this.checkSplits();
    const metrics = (count) => range(count).map(() => this.inputs.metric());
    await this.checkReadout(metrics(3), { byWeek: true });
    await this.checkReadout([...metrics(2), ...metrics(4).map((metric) => this.windowed(metric))]);
  }

  /** A signal's weeks are kept in projections, while its days are tallied from the events. */
  async checkBuiltIns() {
    for (const metric of Object.keys(BUILT_IN))
      for (const grain of ["WEEK", "DAY"])
        await this.checkTrend({ ...this.trendQuestion(grain), metric: { metric } });
  }
}

const TUNINGS = [
  { threads: 1, pageEvents: 1e6, taskEvents: 1e6, fewEvents: Infinity, fewUsers: 2 },
  { threads: 2, pageEvents: 100, taskEvents: 40, fewEvents: 0, fewUsers: 0 },
  { threads: 1, pageEvents: 200, taskEvents: 40, fewEvents: Infinity, fewUsers: 0 },
];

test.each(SEEDS)(
  "random definitions on random log %i give what plain SQL on the stored events gives",
  async (seed) => {
    const database = await createDatabase();
    const running = await openEngine(database.url, TUNINGS[seed % TUNINGS.length]);
    const sql = await new PlainSql().open(database.url);
    try {
      const trial = new Trial(seed, running, sql);
      await trial.begin();
      await running.engine.keepUp();
      await trial.checkSome();

      // The users whom a small write changes are laid over the pages, until those are made again.
      await trial.addEvents(8);
      await trial.checkSome();
      await trial.checkBuiltIns();

      // One pass marks events for 30 measures at a time.
      await trial.checkReadout(range(45).map(() => trial.inputs.metric({ weekly: false })));

      await trial.addEvents(100);
      await trial.describeTracks();
      await trial.data("mutation ($at: DateTime) { declareLogEnd(at: $at) }", {
        at: iso(trial.inputs.time(60)),
      });
      await trial.checkSome();
    } finally {
      await Promise.all([sql.close(), running.store.close()]);
      await database.drop();
    }
  },
);
