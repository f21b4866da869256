import type { Timeline } from "../../engine/layout/timeline.js";
import type { PropertyCondition } from "./plan.js";

/** The first condition of every measure, or the second, and so on. */
interface Layer {
  /** By a value's key: the bits of the measures whose condition lists it. */
  listing: Int32Array;
  /** The bits of the measures that pass unless a value is listed. One with no condition here lists none. */
  inverted: number;
}

/** Judges the conditions on properties of several measures at once, each of which has a bit. */
export class PropertyFilters {
  private readonly layers: Layer[];
  private listed = new Int32Array();

  constructor(measures: { conditions: PropertyCondition[]; bit: number }[]) {
    const depth = Math.max(...measures.map(({ conditions }) => conditions.length));
    this.layers = Array.from({ length: depth }, (_, layer) => {
      const own = measures.flatMap(({ conditions, bit }) =>
        conditions.slice(layer, layer + 1).map((one) => ({ ...one, bit })),
      );
      const listing = new Int32Array(Math.max(0, ...own.map(({ values }) => values.at(-1) ?? 0)) + 2);
      let inverted = ~0;
      for (const { values, isIn, bit } of own) {
        for (const value of values) listing[value] |= bit;
        if (isIn) inverted &= ~bit;
      }
      return { listing, inverted };
    });
  }

  /** Takes from each kind's mark the bits of the measures whose conditions it fails. */
  apply(timeline: Timeline, markOfKind: Int32Array): void {
    const { lists, kinds } = timeline;
    if (lists > this.listed.length) this.listed = new Int32Array(2 * lists);
    const { listed } = this;
    for (const { listing, inverted } of this.layers) {
      timeline.joinValues(listing, listed);
      for (let kind = 0; kind < kinds; kind++)
        markOfKind[kind] &= listed[timeline.propertyListOf(kind)] ^ inverted;
    }
  }
}
