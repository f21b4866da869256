import { FEWEST_USERS } from "./rule.js";

export const UNKNOWN = -1;

/** Something that a public key can select by, such as the age band. */
export interface Trait {
  /** By member: a number for each value, or `UNKNOWN`. */
  values: Int32Array;
  /** An experiment's number of variants. A cell shows all of them or none, so that they stay comparable. */
  together?: number;
}

interface Part {
  members: number[];
  weight: number;
}

/**
 * Sets values to `UNKNOWN` until every combination of them, a cell, weighs `FEWEST_USERS` or more, and returns the
 * cells. Any selection by these traits is then made of whole cells, and so is any sum or difference of selections.
 * Earlier traits lose fewer values. This is local recoding for k-anonymity (Sweeney 2002), from the top down.
 */
export function blur(members: number[], traits: Trait[], weightOf: (member: number) => number): number[][] {
  return traits.reduce((cells, trait) => cells.flatMap((cell) => split(cell, trait, weightOf)), [members]);
}

/**
 * Blurs further, without dividing any of these cells, until every combination weighs enough by each of several weights.
 * Blurring for one weight can leave a combination too light by another, so it goes on until nothing changes.
 */
export function blurCells(cells: number[][], traits: Trait[], weights: ((member: number) => number)[]): void {
  if (weights.length === 0) return;
  const ofCells = traits.map((trait) => ({
    ...trait,
    values: Int32Array.from(cells, ([member]) => trait.values[member]),
  }));
  const totals = weights.map((weightOf) =>
    cells.map((cell) => cell.reduce((sum, member) => sum + weightOf(member), 0)),
  );
  const countUnknown = (): number =>
    ofCells.reduce((sum, { values }) => sum + values.filter((value) => value === UNKNOWN).length, 0);
  for (let before = -1; before < countUnknown();) {
    before = countUnknown();
    for (const total of totals) blur([...cells.keys()], ofCells, (cell) => total[cell]);
  }
  traits.forEach(({ values }, trait) =>
    cells.forEach((members, cell) =>
      members.forEach((member) => (values[member] = ofCells[trait].values[cell])),
    ),
  );
}

function split(
  cell: number[],
  { values, together = 0 }: Trait,
  weightOf: (member: number) => number,
): number[][] {
  const rest: Part = { members: [], weight: 0 };
  const byValue = new Map([[UNKNOWN, rest]]);
  for (const member of cell) {
    let part = byValue.get(values[member]);
    if (!part) byValue.set(values[member], (part = { members: [], weight: 0 }));
    part.members.push(member);
    part.weight += weightOf(member);
  }
  const known = [...byValue.values()].slice(1).sort((a, b) => b.weight - a.weight);
  const giveUpLightest = (): void => {
    const [{ members, weight }] = known.splice(-1);
    for (const member of members) rest.members.push(member);
    rest.weight += weight;
  };

  while (known.length > 0 && known[known.length - 1].weight < FEWEST_USERS) giveUpLightest();
  // Subtracting every known part from the whole would reveal the rest, so the rest must be large enough too.
  const isExposed = rest.members.length > 0 && rest.weight < FEWEST_USERS;
  if (isExposed && known.length > 0 && !topUp(rest, known[0], weightOf)) giveUpLightest();
  while (known.length > 0 && known.length < together) giveUpLightest();

  for (const member of rest.members) values[member] = UNKNOWN;
  return [...known, rest].map(({ members }) => members).filter((members) => members.length > 0);
}

/** Moves the donor's lightest members to `rest` until that weighs enough, if the donor loses little by it. */
function topUp(rest: Part, donor: Part, weightOf: (member: number) => number): boolean {
  const lightest = donor.members.toSorted((a, b) => weightOf(a) - weightOf(b));
  let [count, weight] = [0, 0];
  while (rest.weight + weight < FEWEST_USERS) weight += weightOf(lightest[count++]);
  if (weight > 2 * FEWEST_USERS || donor.weight - weight < FEWEST_USERS) return false;
  rest.members = rest.members.concat(lightest.slice(0, count));
  donor.members = lightest.slice(count);
  return true;
}
