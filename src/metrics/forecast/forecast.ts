import { DAY, HOUR } from "../../runtime/calendar.js";
import { Random } from "../../runtime/random.js";
import { within } from "../../runtime/reprise-error.js";
import { sigmoid } from "../../stats/regression/logistic.js";
import type { Fitted } from "../../store/models/model-kind.js";
import type { TimedPlay } from "../play-log/timed-plays.js";
import { Familiarity, trace } from "./familiarity.js";
import type { ForecastModel } from "./model.js";
import { type Moment, after, UNPLAYED, type Standing } from "./predictors.js";
import { paceOf, TrackInterest, type InterestStage } from "./track-interest.js";

export const LONGEST_REST_DAYS = 730;

/** `wear` looks this many plays ahead. */
export const WEAR_PLAYS = 10;

/** What all the forecasts for one user start from. */
export interface Outlook {
  model: Fitted<ForecastModel>;
  /** The time of the log's last event. It stands for the present, so that a log of any age has forecasts. */
  logEnd: number;
  receptiveness: number;
}

export interface ComingPlay {
  exposure: number;
  at: Date;
  chance: number;
}

/** One history's future. */
export class Forecast {
  readonly model: Fitted<ForecastModel>;
  readonly lastPlayedAt: Date;
  readonly spacingHours: number;
  private readonly interest: TrackInterest;
  private readonly heard = new Familiarity();
  private readonly standing = UNPLAYED;
  private readonly nextAt: number;

  /** `plays` is a whole history, in order. */
  constructor(
    private readonly outlook: Outlook,
    readonly trackId: string,
    plays: TimedPlay[],
    spacingHours?: number | null,
  ) {
    const lastAt = plays[plays.length - 1].at;
    this.model = outlook.model;
    this.interest = new TrackInterest(outlook.model, trackId);
    this.lastPlayedAt = new Date(lastAt);
    this.spacingHours = spacingHours ?? paceOf(plays.length, plays[0].at, lastAt);
    this.nextAt = Math.max(outlook.logEnd, lastAt + this.spacingHours * HOUR);
    for (const play of plays) {
      this.standing = after(this.standing, Number(play.listened), outlook.model.listenRate);
      if (play.listened) this.heard.add(play.at / HOUR);
    }
  }

  get exposures(): number {
    return this.standing.plays;
  }

  get listens(): number {
    return this.heard.listens;
  }

  get familiarity(): number {
    return this.heard.at(this.nextAt / HOUR);
  }

  get chance(): number {
    return sigmoid(this.logOddsAt(this.nextAt));
  }

  get peakExposure(): number | null {
    return this.interest.peak(this.spacingHours);
  }

  get stage(): InterestStage {
    return this.interest.stage(this.exposures, this.spacingHours);
  }

  get wear(): number {
    const curve = this.interest.repetition(this.spacingHours, this.exposures + WEAR_PLAYS);
    const change = curve[curve.length - 1] - curve[this.exposures - 1];
    return this.chance - sigmoid(this.logOddsAt(this.nextAt) + change);
  }

  comingPlays(first: number): ComingPlay[] {
    const times = Array.from({ length: first }, (_, play) => this.nextAt + play * this.spacingHours * HOUR);
    const familiarities = times.map((time) => this.heard.at(time / HOUR));
    return comingChances(this.interest, this.momentAt(this.nextAt), this.spacingHours, familiarities).map(
      (chance, play) => ({ exposure: this.exposures + 1 + play, at: new Date(times[play]), chance }),
    );
  }

  /** If the next play is put off by `days`. */
  rest(days: number): { chance: number; change: number } {
    const chance = sigmoid(this.logOddsAt(this.nextAt + within("days", days, 0, LONGEST_REST_DAYS) * DAY));
    return { chance, change: chance - this.chance };
  }

  private logOddsAt(time: number): number {
    return this.interest.logOdds(this.momentAt(time));
  }

  private momentAt(time: number): Moment {
    return {
      standing: this.standing,
      familiarity: this.heard.at(time / HOUR),
      gapHours: (time - this.lastPlayedAt.getTime()) / HOUR,
      receptiveness: this.outlook.receptiveness,
    };
  }
}

/** One way in which the coming plays may turn out. */
interface Path {
  weight: number;
  standing: Standing;
  /** The coming plays that were listens on this path, as a linked list from the latest back. */
  listen: Listen | null;
}

interface Listen {
  play: number;
  before: Listen | null;
}

const MOST_PATHS = 256;

/**
 * The chance of a listen at each of a run of plays. It depends on how the earlier ones turn out, so it is a
 * mean over paths. Every path is followed for the first nine plays. After that, each draws its next outcome at random.
 *
 * @param first the moment of the first play
 * @param familiarities the familiarity at each play that is due to past listens alone
 */
function comingChances(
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
        interest.logOdds({ standing, familiarity, gapHours, receptiveness: first.receptiveness }),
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
