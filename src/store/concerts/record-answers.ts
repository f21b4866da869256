import { quote } from "../../runtime/reprise-error.js";
import { InvalidField } from "../../runtime/validation.js";
import { findKeys } from "../catalog/keys.js";
import type { UserWriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { Erasures } from "../erasure/erasures.js";
import type { VisitorAnswer } from "./answers.js";
import { pairsOf, requireConcert, type Concert } from "./concert.js";
import { readVisitors, saveVisitors, type Visitor } from "./visitors.js";

/** Is told of an answer about a visitor, song or pair that the concert lacks. If it returns, the answer is left out. */
type OnStray = (problem: InvalidField, index: number) => void;

/**
 * Stores answers in order, so that a visitor's last one stands. `stored` counts each song or pair whose
 * answers end up changed, so the same batch sent again stores nothing.
 */
export async function recordAnswers(
  writer: Writer,
  name: string,
  answers: VisitorAnswer[],
  onStray: OnStray,
): Promise<UserWriteReport> {
  const ids = [...new Set(answers.map(({ userId }) => userId))];
  await writer.lockUsers(ids);
  const erasures = await Erasures.of(writer, ids);
  const concert = await requireConcert(writer, name);
  const keys = await findKeys(writer, "users", ids);
  const stored = new Map((await readVisitors(writer, concert.key, keys)).map((row) => [row.userKey, row]));
  const before = new Map(ids.map((id, index) => [id, stored.get(keys[index])]));
  const after = new Map([...before].map(([id, visitor]) => [id, visitor && copyOf(visitor)]));
  const placeOf = placeFinder(concert);

  let kept = 0;
  let erased = 0;
  for (const [index, { userId, about, points }] of answers.entries()) {
    const [visitor, place] = [after.get(userId), placeOf(about)];
    // Erasure deletes visits. So an erased id that is a visitor is a new user, and one that is not is the erased user.
    if (!visitor && erasures.has(userId)) erased++;
    else if (!visitor) onStray(new InvalidField("userId", userId, `a visitor of ${quote(name)}`), index);
    else if (place instanceof InvalidField) onStray(place, index);
    else {
      for (const [question, point] of points) visitor[question][place] = point;
      kept++;
    }
  }

  const changed: Visitor[] = [];
  let changes = 0;
  for (const [id, visitor] of after) {
    const earlier = before.get(id);
    const count = visitor && earlier ? countChanges(earlier, visitor) : 0;
    if (visitor && count > 0) changed.push(visitor);
    changes += count;
  }
  await saveVisitors(writer, concert.key, changed);
  return { stored: changes, duplicates: kept - changes, erased };
}

function placeFinder(concert: Concert): (about: VisitorAnswer["about"]) => number | InvalidField {
  const places = new Map(concert.program.map((id, place) => [id, place]));
  const pairs = pairsOf(concert).length;
  const name = quote(concert.name);
  return (about) => {
    if ("trackId" in about)
      return places.get(about.trackId) ?? new InvalidField("trackId", about.trackId, `a song of ${name}`);
    if (Number.isInteger(about.pair) && about.pair >= 1 && about.pair <= pairs) return about.pair - 1;
    return new InvalidField("pair", about.pair, `a pair of ${name}, which has ${pairs}`);
  };
}

function copyOf(visitor: Visitor): Visitor {
  const { liking, personalization, choices } = visitor;
  return { ...visitor, liking: [...liking], personalization: [...personalization], choices: [...choices] };
}

function countChanges(a: Visitor, b: Visitor): number {
  const songs = a.liking.filter(
    (point, at) => point !== b.liking[at] || a.personalization[at] !== b.personalization[at],
  );
  return songs.length + a.choices.filter((point, at) => point !== b.choices[at]).length;
}
