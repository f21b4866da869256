import { createHash } from "node:crypto";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

// The carried and corrected curves straight from their definitions, a play at a time. A history is
// `{ user, track, plays }`, with its plays as text such as "LLSL".

const sum = (values) => values.reduce((total, value) => total + value, 0);
const listensIn = (plays) => plays.split("L").length - 1;
const clamp = (value) => Math.min(1, Math.max(0, value));

/** By exposure less one, for as long as any history lasts. */
function carried(histories, last) {
  let shares = [{ k: 0, previous: "S", share: 1 }];
  const curve = [];
  for (let x = 1; x <= last; x++) {
    const plays = histories
      .filter(({ plays }) => plays.length >= x)
      .map(({ plays }) => ({
        k: listensIn(plays.slice(0, x - 1)),
        previous: plays[x - 2] ?? "S",
        y: Number(plays[x - 1] === "L"),
      }));
    if (plays.length === 0) break;
    const rates = [...new Set(plays.map(({ k }) => k))].map((k) => {
      const own = plays.filter((play) => play.k === k);
      const share = sum(shares.filter((state) => state.k === k).map(({ share }) => share));
      const weight = Math.min(share, (20 * own.length) / plays.length);
      return { k, rate: sum(own.map(({ y }) => y)) / own.length, weight };
    });
    // A least-squares slope is a weighted mean of the slopes between pairs of points.
    const overPairs = (term) => sum(rates.flatMap((a) => rates.map((b) => a.weight * b.weight * term(a, b))));
    const spread = overPairs((a, b) => (a.k - b.k) ** 2);
    const slope = spread && overPairs((a, b) => (a.k - b.k) * (a.rate - b.rate)) / spread;
    const line = (at) =>
      sum(rates.map(({ k, rate, weight }) => weight * (rate + slope * (at - k)))) /
      sum(rates.map(({ weight }) => weight));

    const next = new Map();
    const move = (k, previous, share) =>
      next.set(k + previous, { k, previous, share: share + (next.get(k + previous)?.share ?? 0) });
    for (const { k, previous, share } of shares) {
      const own = plays.filter((play) => play.k === k && play.previous === previous);
      const chance = (sum(own.map(({ y }) => y)) + 2 * clamp(line(k))) / (own.length + 2);
      move(k + 1, "L", share * chance);
      move(k, "S", share * (1 - chance));
    }
    shares = [...next.values()];
    curve.push(sum(shares.filter(({ previous }) => previous === "L").map(({ share }) => share)));
  }
  return curve;
}

function corrected(histories, x, minExposures) {
  const reaching = histories.map(({ plays }) => plays).filter((plays) => plays.length >= x);
  const counted = (some) => some.filter((plays) => plays.length >= minExposures);
  const withOutcome = (some, outcome) => some.filter((plays) => plays[x - 1] === outcome);
  let [above, below] = [0, 0];
  for (const k of new Set(reaching.map((plays) => listensIn(plays.slice(0, x))))) {
    const alike = reaching.filter((plays) => listensIn(plays.slice(0, x)) === k);
    const [listens, skips] = [withOutcome(alike, "L"), withOutcome(alike, "S")];
    above += (counted(listens).length * skips.length) / alike.length;
    below += (counted(skips).length * listens.length) / alike.length;
  }
  const tilt = above && below ? above / below : 1;
  const p = withOutcome(counted(reaching), "L").length / counted(reaching).length;
  return p / (p + tilt * (1 - p));
}

const hash = (id) => createHash("sha256").update(id).digest().readUInt32BE();

/** The histories without each of the jackknife's groups in turn. */
function replicates(histories, byUser) {
  const clusterOf = ({ user, track }) => (byUser ? user : `${user} ${track}`);
  const clusters = [...new Set(histories.map(clusterOf))];
  if (clusters.length < 20)
    return clusters.map((cluster) => histories.filter((history) => clusterOf(history) !== cluster));
  const groups = histories.map(({ user, track }) => (hash(user) + (byUser ? 0 : hash(track))) % 20);
  return Array.from({ length: 20 }, (_, group) => histories.filter((_, index) => groups[index] !== group));
}

function interval(estimate, values) {
  if (values.length < 2 || !values.every(Number.isFinite)) return null;
  const mean = sum(values) / values.length;
  const variance = (sum(values.map((value) => (value - mean) ** 2)) * (values.length - 1)) / values.length;
  const margin = tQuantile(0.975, values.length - 1) * Math.sqrt(variance);
  return { lower: clamp(estimate - margin), upper: clamp(estimate + margin) };
}

/** Each point's two curves and their intervals. */
export function naivePoints(histories, { first, last, minExposures }) {
  const counted = histories.filter(({ plays }) => plays.length >= Math.max(first, minExposures));
  const end = Math.min(last, Math.max(0, ...counted.map(({ plays }) => plays.length)));
  const parts = replicates(histories, new Set(counted.map(({ user }) => user)).size >= 10);
  const [whole, ...ofParts] = [histories, ...parts].map((some) => carried(some, end));
  const points = [];
  for (let x = first; x <= end; x++) {
    const correctedHere = corrected(histories, x, minExposures);
    points.push({
      carried: whole[x - 1],
      carriedInterval: interval(
        whole[x - 1],
        ofParts.map((curve) => curve[x - 1]),
      ),
      corrected: correctedHere,
      correctedInterval: interval(
        correctedHere,
        parts.map((some) => corrected(some, x, minExposures)),
      ),
    });
  }
  return points;
}
