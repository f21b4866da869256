import { statSync } from "node:fs";
import { join } from "node:path";
import { sumOf } from "../src/runtime/collections/sum-of.js";
import type { Store } from "../src/store/db/store.js";
import { LONG_TAIL } from "./logs.js";
import { RACES } from "./races.js";
import { CURVE } from "./races/curves.js";
import { withServer, type Server } from "./server.js";
import { withService } from "./service.js";
import { countEvents, inScratchFolder, untilPagesAreStored, withStore } from "./stores.js";
import { megabytes, report } from "./timing.js";

/** In bytes an event. */
const TARGETS = { disk: 160, memory: 28 };

const TABLES = `
  select relname as name, pg_total_relation_size(oid) as bytes from pg_class
  where relkind = 'r' and relnamespace = current_schema()::regnamespace order by bytes desc`;

/** Bytes for each event, from which a larger deployment can be sized. */
export function benchSizes(scale: number): Promise<void> {
  return withService(LONG_TAIL, scale, async (service) => {
    await untilPagesAreStored(service.store);
    for (const { query } of RACES) await service.ask(query);
    const counted = await service.gauge("reprise_memory_bytes");
    const resident = await service.gauge("process_resident_memory_bytes");
    const idle = await inScratchFolder((empty) => withServer(empty, residentWhenEmpty));
    const [events, tables] = await withStore(service.store, (store) =>
      Promise.all([countEvents(store), readTables(store)]),
    );

    const perEvent = (bytes: number): string => (bytes / events).toFixed(1);
    const reportBytes = (name: string, bytes: number, target: number): void =>
      report(name, `${perEvent(bytes)} bytes an event, ${megabytes(bytes)}`, {
        text: String(target),
        met: bytes <= target * events,
      });
    report(
      "the log",
      `${events} events, ${megabytes(statSync(join(service.files, "events.csv")).size)} of CSV`,
    );
    const disk = sumOf(tables, "bytes");
    reportBytes("on disk, every table with its indexes", disk, TARGETS.disk);
    report(
      "the largest tables",
      tables
        .slice(0, 4)
        .map(({ name, bytes }) => `${name} ${perEvent(bytes)}`)
        .join(", "),
    );
    reportBytes("in memory, by the server's count", counted, TARGETS.memory);
    reportBytes(`resident, over an empty store's ${megabytes(idle)}`, resident - idle, TARGETS.memory);
  });
}

function readTables(store: Store): Promise<{ name: string; bytes: number }[]> {
  return store.read((reader) => reader.rows(TABLES));
}

/** After a question, so that it has started what any server needs to answer one. */
async function residentWhenEmpty({ ready, ask, gauge }: Server): Promise<number> {
  await ready();
  await ask(CURVE.query);
  return gauge("process_resident_memory_bytes");
}
