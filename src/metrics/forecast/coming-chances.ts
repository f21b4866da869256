import { Random } from "../../runtime/random.js";
import { sigmoid } from "../../stats/regression/logistic.js";
import { trace } from "./familiarity.js";
import type { Moment } from "./predictors.js";
import { after, type Standing } from "./standing.js";
import type { TrackInterest } from "./track-interest.js";

/** One way in which the coming plays may turn out. */
interface Path {
  weight: number;
  standing: Standing;
  /** The last of the coming plays to be a listen, which leads to those before it. */
  listen: Listen | null;
}

interface Listen {
  play: number;
  before: Listen | null;
}

const MOST_PATHS = 256;

/**
 * The chance of a listen at each of a run of plays. It depends on how the earlier ones turn out, so it is a
 * mean over paths: all of them for the first nine plays, and a seeded draw of the later outcomes.
 *
 * @param first the moment of the first play
 * @param familiarities what the past listens alone leave at each play
 */
export function comingChances(
  interest: TrackInterest,
  first: Moment,
  spacingHours: number,
  familiarities: number[],
): number[] {
  const random = new Random(1);
  const traces = familiarities.map((_, playsAgo) => trace(playsAgo * spacingHours));
  let paths: Path[] = [{ weight: 1, standing: first.standing, listen: null }];
  return familiarities.map((fromThePast, play) => {
    const gapHours = play === 0 ? first.gapHours : spacingHours;
    const next: Path[] = [];
    let mean = 0;
    for (const { weight, standing, listen } of paths) {
      let familiarity = fromThePast;
      for (let one = listen; one; one = one.before) familiarity += traces[play - one.play];
      const chance = sigmoid(
        interest.logOdds({ standing, familiarity, gapHours, readiness: first.readiness }),
      );
      mean += weight * chance;
      const follow = (outcome: number, share: number): number =>
        next.push({
          weight: weight * share,
          standing: after(standing, outcome, interest.model.listenRate),
          listen: outcome === 1 ? { play, before: listen } : listen,
        });
      if (paths.length < MOST_PATHS) {
        follow(1, chance);
        follow(0, 1 - chance);
      } else {
        follow(Number(random.chance(chance)), 1);
      }
    }
    paths = next;
    return mean;
  });
}
