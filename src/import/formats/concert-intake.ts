import { concertName } from "../../store/concerts/concert.js";
import type { Writer } from "../../store/db/writer.js";
import type { Intake, Saved } from "../format.js";
import type { Row } from "../row.js";

/** The intake of a table whose rows name their concert. Each concert's rows are saved together, in order. */
export function concertIntake<Item>(
  read: (row: Row) => Item,
  save: (writer: Writer, concert: string, items: Item[]) => Promise<Omit<Saved, "leftOut" | "note">>,
): Intake {
  const concerts = new Map<string, Item[]>();
  return {
    add(row) {
      const [name, item] = [concertName("concert", row.text("concert")), read(row)];
      if (!concerts.get(name)?.push(item)) concerts.set(name, [item]);
      return undefined;
    },
    async save(writer) {
      const total = { stored: 0, duplicates: 0, erased: 0 };
      for (const [name, items] of concerts) {
        const { stored, duplicates, erased = 0 } = await save(writer, name, items);
        total.stored += stored;
        total.duplicates += duplicates;
        total.erased += erased;
      }
      return total;
    },
  };
}
