import { DAY, HOUR } from "../../runtime/calendar.js";
import { trace } from "./familiarity.js";
import type { ForecastModel } from "./model.js";
import { addPredictors, addRepetition, repeatsOf, type Moment } from "./predictors.js";
import { departure, NO_TRACK_TERMS, type TrackTerms } from "./terms.js";

/** A history is active if it was played this near to the end of the log. */
export const ACTIVE_SPAN = 28 * DAY;

/** A curve that falls by less than this in log odds, about two points of chance, has no real peak. */
const LEAST_FALL = 0.1;

export type InterestStage = "BEFORE_PEAK" | "PAST_PEAK";

/** The mean whole hours between a history's plays, from 1 hour to 90 days; a day after a single play. */
export function paceOf(plays: number, firstAt: number, lastAt: number): number {
  if (plays < 2) return 24;
  return Math.min(Math.max(Math.round((lastAt - firstAt) / HOUR / (plays - 1)), 1), 90 * 24);
}

/** The model as it applies to one track. */
export class TrackInterest {
  private readonly terms: TrackTerms;
  private readonly peaks = new Map<number, number | null>();
  private sum = 0;

  constructor(
    readonly model: ForecastModel,
    trackId: string,
  ) {
    this.terms = Object.hasOwn(model.trackTerms, trackId) ? model.trackTerms[trackId] : NO_TRACK_TERMS;
  }

  /** As a `PredictorRow`, this object sums the predictors that it is given, each times its coefficient. */
  add(column: number, value: number): void {
    this.sum += this.model.coefficients[column] * value;
  }

  /** The log odds of a listen. */
  logOdds(moment: Moment): number {
    this.sum = departure(this.terms, repeatsOf(moment.standing.plays, this.model));
    addPredictors(this, moment, this.model);
    return this.sum;
  }

  /**
   * What repetition alone adds to the log odds after 1, 2 and up to `plays` plays, when they come at a steady
   * spacing and are listens as often as any in the log.
   */
  repetition(spacingHours: number, plays: number): number[] {
    const curve: number[] = [];
    for (let earlier = 1, familiarity = 0; earlier <= plays; earlier++) {
      familiarity += this.model.listenRate * trace(earlier * spacingHours);
      const repeats = repeatsOf(earlier, this.model);
      this.sum = departure(this.terms, repeats);
      addRepetition(this, repeats, familiarity);
      curve.push(this.sum);
    }
    return curve;
  }

  /**
   * The exposure at which `repetition` turns from rising to falling, even if the curve dips first and never regains
   * its start. It is 2 for a curve that only falls, and null for one that hardly falls before the horizon.
   */
  peak(spacingHours: number): number | null {
    if (!this.peaks.has(spacingHours)) {
      const curve = this.repetition(spacingHours, this.model.horizon - 1);
      const turns = curve.filter((value, index) => value > curve[index - 1] && value >= curve[index + 1]);
      // The highest turn is tried first, and then the highest point. The curve starts at exposure 2.
      const top = [turns, curve]
        .map((values) => curve.indexOf(Math.max(...values)))
        .find((at) => at >= 0 && curve[at] - Math.min(...curve.slice(at)) >= LEAST_FALL);
      this.peaks.set(spacingHours, top === undefined ? null : top + 2);
    }
    return this.peaks.get(spacingHours) ?? null;
  }

  stage(plays: number, spacingHours: number): InterestStage {
    return plays >= (this.peak(spacingHours) ?? Infinity) ? "PAST_PEAK" : "BEFORE_PEAK";
  }
}
