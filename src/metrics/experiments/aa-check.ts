import { inWorker } from "../../runtime/in-worker.js";
import { RepriseError, within } from "../../runtime/reprise-error.js";
import type { Interval } from "../../stats/inference/interval.js";
import { wilson } from "../../stats/inference/wilson.js";
import type { Maybe } from "../../store/catalog/filters.js";
import { unpackWords } from "../../store/db/binary/unpack-words.js";
import type { Reader } from "../../store/db/reader.js";
import type { MetricInput } from "../definitions/metric.js";
import { DEFAULT_METRICS, resolveMetrics } from "./objectives.js";
import { rehearse, type RehearsalOptions } from "./rehearsal.js";
import { RUN_SPLITS } from "./run-splits.js";

export const MOST_SPLITS = 10_000;

/** The limit on users times metrics times splits, which is about half a minute of one core. */
const MOST_WORK = 5e9;

interface AaQuestion extends RehearsalOptions {
  metrics?: Maybe<MetricInput[]>;
  splits: number;
  share: number;
  seed: number;
}

interface Rate {
  splits: number;
  rate: number;
  interval: Interval;
}

interface AaCheck {
  users: number;
  falseVerdicts: Rate;
  metrics: { name: string; falsePositives: Rate | null; sequentialFalsePositives: Rate | null }[];
}

/** How often the readout finds a difference between random halves of the same users, where there is none. */
export async function aaCheck(reader: Reader, question: AaQuestion): Promise<AaCheck> {
  const metrics = question.metrics ? await resolveMetrics(reader, question.metrics) : DEFAULT_METRICS;
  const splits = within("splits", question.splits, 1, MOST_SPLITS);
  const share = within("share", question.share, 0.001, 0.999);
  const { users, observed } = await rehearse(reader, question, metrics);
  if (users.length * metrics.length * splits > MOST_WORK) {
    const most = Math.floor(MOST_WORK / users.length / metrics.length);
    const message = `splits is ${splits}; with this many users and metrics the limit is ${most}.`;
    throw new RepriseError("LIMIT_EXCEEDED", message);
  }
  const order = await orderOfIds(reader, users);
  const task = { metrics, observed, order, splits, share, seed: question.seed };
  const counts = await inWorker(RUN_SPLITS, task);
  return {
    users: users.length,
    falseVerdicts: rateOf(counts.verdicts, splits),
    metrics: counts.metrics.map(({ tested, fixed, sequential }, index) => ({
      name: metrics[index].name,
      falsePositives: tested === 0 ? null : rateOf(fixed, tested),
      sequentialFalsePositives: tested === 0 ? null : rateOf(sequential, tested),
    })),
  };
}

/** The users' positions in the order of their ids, so that a seed's splits do not depend on how the log arrived. */
async function orderOfIds(reader: Reader, users: Int32Array): Promise<Int32Array> {
  const { positions } = await reader.row<{ positions: Buffer }>(
    `select string_agg(int4send(position::integer - 1), '' order by id) as positions
     from unnest($1::integer[]) with ordinality as wanted (key, position) join users using (key)`,
    [[...users]],
  );
  return unpackWords([positions]);
}

function rateOf(count: number, splits: number): Rate {
  return { splits, rate: count / splits, interval: wilson(count / splits, splits) };
}
