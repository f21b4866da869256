import { Grid, type GridShape } from "../metrics/reliability/grid.js";
import {
  checkedShape,
  fillGrid,
  tabulate,
  type Cohort,
  type Reliability,
} from "../metrics/reliability/reliability.js";
import { Crowds } from "./crowds.js";
import { publicCohort } from "./histories.js";
import { isTooFew, requireCohort, type PublicView, type Screened } from "./rule.js";
import { ANY_PLAY } from "./track-crowds.js";

/** A hidden cell is left out of the margins too, from which it could be had by subtraction. */
export async function publicReliability(
  view: PublicView,
  question: Cohort & GridShape,
): Promise<Screened<Reliability>> {
  const grid = new Grid(checkedShape(question));
  const crowds = new Crowds(grid.cells);
  await fillGrid(view.reader, await publicCohort(view, question, ANY_PLAY), grid, (user, words, at) =>
    grid.visit(words, at, (cell) => crowds.add(cell, user)),
  );
  // Every history begins in cell 0.
  requireCohort(crowds.size(0));
  const isHidden = (cell: number): boolean => isTooFew(crowds.size(cell));
  const shown = tabulate(grid, (cell) => !isHidden(cell));
  return [...new Array(grid.cells).keys()].some(isHidden) ? { ...shown, hidden: true } : shown;
}
