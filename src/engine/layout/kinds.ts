import { PairNumbering } from "../../runtime/collections/pair-numbering.js";
import type { WordList } from "../../runtime/collections/word-list.js";
import type { EventColumns } from "../../store/events/event-columns.js";
import { FLAG, FLAG_BITS, type Timeline } from "./timeline.js";

/**
 * Numbers the kinds of one user's events. A kind has two lists of keys: its properties, and the surfaces that it
 * follows. Each list is a chain of *links*, so that lists which begin alike share their links, and a list is known by
 * the number of its last link. A property takes two links: its name, negated, and then its value.
 */
export class Kinds {
  /** A link is a pair: the list before it, and one more key. */
  private readonly links = new PairNumbering();
  /** A kind has four parts, which are numbered as two pairs: its name and flags with its context, and its two lists. */
  private readonly namesInContexts = new PairNumbering();
  private readonly pairsOfLists = new PairNumbering();
  private readonly kinds = new PairNumbering();
  /** Neighbouring events usually have the same properties, so the last set and its list are remembered. */
  private lastSet = 0;
  private listOfLastSet = 0;

  get size(): number {
    return this.kinds.size;
  }

  get linkCount(): number {
    return this.links.size;
  }

  /** Adds a key to a list, and returns the longer list's number. The empty list is 0. */
  readonly extend = (list: number, key: number): number => this.links.numberOf(list, key) + 1;

  /** Starts again with the kinds of a timeline, which keep their numbers. */
  resetTo(timeline: Timeline): void {
    for (const numbering of [this.links, this.namesInContexts, this.pairsOfLists, this.kinds])
      numbering.reset(timeline.kinds);
    this.lastSet = this.listOfLastSet = 0;
    if (timeline.length === 0) return;
    const { kinds: columns, links } = timeline.kindColumns;
    const { kinds } = timeline;
    for (let link = 0, count = links.length / 2; link < count; link++)
      this.extend(links[link], links[count + link]);
    for (let kind = 0; kind < kinds; kind++) {
      const nameInContext = this.namesInContexts.numberOf(columns[kind], columns[kinds + kind]);
      this.numberOf(nameInContext, columns[2 * kinds + kind], columns[3 * kinds + kind]);
    }
  }

  /** The kind of a new event that follows a list of surfaces. */
  ofEvent(
    { name, isListen, value, context, properties, propertySets }: EventColumns,
    index: number,
    followed: number,
  ): number {
    if (properties[index] !== this.lastSet) {
      this.lastSet = properties[index];
      // The newest values come last, so that a list with a new session shares all its other links.
      this.listOfLastSet = propertySets[this.lastSet]
        .toSorted((a, b) => a.value - b.value)
        .reduce((list, property) => this.extend(this.extend(list, -property.name), property.value), 0);
    }
    const flags = isListen[index] * FLAG.isListen + +!Number.isNaN(value[index]) * FLAG.hasValue;
    const nameInContext = this.namesInContexts.numberOf((name[index] << FLAG_BITS) | flags, context[index]);
    return this.numberOf(nameInContext, this.listOfLastSet, followed);
  }

  /** The kind that is like another, but follows this list of surfaces. */
  following(kind: number, followed: number): number {
    const { kinds, pairsOfLists } = this;
    return this.numberOf(kinds.firsts[kind], pairsOfLists.firsts[kinds.seconds[kind]], followed);
  }

  /** Adds the columns of the kinds and of the links. */
  write(run: WordList): void {
    const { kinds, namesInContexts, pairsOfLists, links, size } = this;
    const start = run.extend(4 * size + 2 * links.size);
    const { words } = run;
    for (let kind = 0; kind < size; kind++) {
      words[start + kind] = namesInContexts.firsts[kinds.firsts[kind]];
      words[start + size + kind] = namesInContexts.seconds[kinds.firsts[kind]];
      words[start + 2 * size + kind] = pairsOfLists.firsts[kinds.seconds[kind]];
      words[start + 3 * size + kind] = pairsOfLists.seconds[kinds.seconds[kind]];
    }
    for (let link = 0; link < links.size; link++) {
      words[start + 4 * size + link] = links.firsts[link];
      words[start + 4 * size + links.size + link] = links.seconds[link];
    }
  }

  private numberOf(nameInContext: number, properties: number, followed: number): number {
    return this.kinds.numberOf(nameInContext, this.pairsOfLists.numberOf(properties, followed));
  }
}
