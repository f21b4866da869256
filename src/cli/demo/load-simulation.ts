import type { Simulation } from "../../../seeds/simulation.js";
import { upsertTracks } from "../../store/catalog/upsert-catalog.js";
import type { Store } from "../../store/db/store.js";
import { EventBatch } from "../../store/events/event-batch.js";
import { addEvents } from "../../store/events/write-events.js";

/** Stores a part of the simulated service, through the same write path as any file. */
export async function loadSimulation(store: Store, { tracks, events }: Simulation): Promise<void> {
  const batch = EventBatch.of(events());
  try {
    await store.write((writer) => upsertTracks(writer, tracks));
    await store.write((writer) => addEvents(writer, batch));
  } finally {
    batch.close();
  }
}
