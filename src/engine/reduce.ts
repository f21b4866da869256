import type { KeySet } from "../runtime/collections/key-set.js";
import { sumOf } from "../runtime/collections/sum-of.js";
import type { Reader } from "../store/db/reader.js";
import { readSlices } from "../store/events/read-log.js";
import { wholeOf, type UserRange } from "../store/events/read-rows.js";
import { engineOf } from "./engine.js";
import { keysIn } from "./layout/visit-users.js";
import { loadPages } from "./pages/load-pages.js";
import type { Page } from "./pages/page.js";
import type { Patch } from "./pages/patch.js";
import type { PageContent } from "./pages/stored-pages.js";
import { nameOf, TIMELINES, type Form, type Projection } from "./projections.js";
import type { Reducer } from "./reducer.js";
import type { Snapshot } from "./snapshot.js";
import type { FoldTask, PageToFold } from "./tasks/fold.js";
import type { Workshop } from "./workshop.js";

/**
 * A page is *sparse* for a question that wants under this share of its users. Those users are then read without
 * loading the page.
 */
const SPARSE_SHARE = 1 / 8;

/**
 * A question may push other blocks out of memory until its own take this share of it. Beyond that, its later blocks
 * would push out its earlier ones.
 */
const MOST_MEMORY_SHARE = 0.85;

/**
 * Runs a reducer over these users (null: everyone) as the reader sees them, and gives its partial results in order
 * of key. The pages alone decide how they are cut, so sums of floats come out the same on any number of threads.
 */
export function reduce<Question, Name extends Form, Partial>(
  reader: Reader,
  reducer: Reducer<Question, Name, Partial>,
  question: Question,
  users: KeySet | null = null,
): Promise<Partial[]> {
  return reduceAndTake(reader, reducer, question, users, (partial) => partial);
}

/** As `reduce`, for partial results that are too large to hold together: `take` gets each when it comes, in any order. */
export async function reduceAndTake<Question, Name extends Form, Partial, Taken>(
  reader: Reader,
  reducer: Reducer<Question, Name, Partial>,
  question: Question,
  users: KeySet | null,
  take: (partial: Partial) => Taken,
): Promise<Taken[]> {
  const engine = engineOf(reader.store);
  const { workshop } = engine;
  const { module, name, narrow } = reducer;
  const questionFor = (range: UserRange): Question => narrow?.(question, range) ?? question;
  const pass = new Pass(workshop, reader, await engine.snapshotOf(reader), reducer.reads(question), users);
  const run = (): Promise<Taken[]> =>
    pass.run({ module, name }, questionFor, (partial) => take(partial as Partial));
  if (pass.isWarm) return run();
  // Passes that must load or project pages run one at a time. That bounds memory, and a later pass can use the pages
  // that an earlier one loaded.
  const partials = workshop.memory.inTurn("cold pass", run).finally(() => engine.scheduleUpkeep());
  return reader.unlessCancelled(partials);
}

/** One run of a reducer over the pages of a snapshot. */
class Pass {
  /** The pages that hold any of the wanted users. */
  private readonly pages: Page[];
  /** How many more bytes of blocks this pass may keep by pushing others out of memory. */
  private room = 0;

  constructor(
    private readonly workshop: Workshop,
    private readonly reader: Reader,
    private readonly snapshot: Snapshot,
    private readonly projection: Projection,
    private readonly users: KeySet | null,
  ) {
    this.pages = snapshot.pages.filter(({ outline }) => this.usersIn(outline)?.length !== 0);
  }

  get isWarm(): boolean {
    return this.pages.every((page) => this.find(page, this.projection) ?? this.isSparse(page));
  }

  async run<Taken>(
    reducer: FoldTask["reducer"],
    questionFor: (range: UserRange) => unknown,
    take: (partial: unknown) => Taken,
  ): Promise<Taken[]> {
    const { workshop, reader, projection, snapshot, pages } = this;
    this.room = pages.reduce(
      (room, page) => room - (this.find(page, projection)?.block.byteLength ?? 0),
      MOST_MEMORY_SHARE * workshop.memory.capacity,
    );
    const overlay = await Promise.all(snapshot.overlay.map((patch) => this.patchToFold(patch)));
    const partsOfPatch = overlay.map((): SharedArrayBuffer[] => []);
    const events =
      pages.reduce((sum, page) => sum + this.eventsWantedIn(page), 0) +
      (this.users ? 0 : sumOf(snapshot.overlay, "events"));

    const taken = await workshop.threads.map(this.tasks(), async (some) => {
      reader.throwIfEnded();
      const prepared = await this.prepare(some);
      const range = { first: some[0].outline.first, last: some[some.length - 1].outline.last };
      const users = this.usersIn(range)?.slice() ?? null;
      const task = { reducer, question: questionFor(range), overlay, pages: prepared, users };
      const { partial, projected, overlayParts } = await workshop.threads.run("fold", task, events);
      projected.forEach((block, index) => {
        const { version } = prepared[index];
        if (block && version >= some[index].version)
          some[index].keep(projection, block, version, this.takeRoom(block));
      });
      overlayParts.forEach((part, index) => part && partsOfPatch[index].push(part));
      return take(partial);
    });
    partsOfPatch.forEach((parts, index) => {
      if (parts.length > 0 && !this.users) snapshot.overlay[index].keepParts(projection, parts);
    });
    return taken;
  }

  /**
   * A patch as a task gets it: projected already, or as timelines of which each task projects its own part. A question
   * about only some users projects only those, so the result cannot be kept. For such a question, older patches are
   * projected whole here, and only the newest is left to the tasks. If it wants more than a few users, that patch is
   * also marked to be projected in the background.
   */
  private async patchToFold(patch: Patch): Promise<FoldTask["overlay"][number]> {
    const { projection, snapshot, users } = this;
    const isLeftToTasks =
      projection.form !== "timelines" &&
      !patch.find(projection, Infinity) &&
      (!users || patch === snapshot.overlay.at(-1));
    if (isLeftToTasks && users && users.size > this.workshop.tuning.fewUsers)
      patch.wanted.set(nameOf(projection), projection);
    return isLeftToTasks
      ? { block: patch.timelines.buffer, isProjected: false }
      : { block: await patch.projected(projection), isProjected: true };
  }

  private tasks(): Page[][] {
    const tasks: Page[][] = [];
    let events = Infinity;
    for (const page of this.pages) {
      if (events >= this.workshop.tuning.taskEvents) {
        tasks.push([]);
        events = 0;
      }
      tasks[tasks.length - 1].push(page);
      events += this.eventsWantedIn(page);
    }
    return tasks;
  }

  /** For each page, its projection if that is in memory, and otherwise timelines for the task to project. */
  private async prepare(pages: Page[]): Promise<(PageToFold & PageContent)[]> {
    const { workshop, reader, projection, snapshot } = this;
    const isTimelines = projection.form === "timelines";
    const projected = pages.map((page) => this.find(page, projection));
    const sparse = pages.map((page, index) => !projected[index] && this.isSparse(page));
    const held = pages.map((page, index) => (sparse[index] ? this.find(page, TIMELINES) : undefined));

    const toLoad = pages.filter((_, index) => !projected[index] && !sparse[index]);
    const loaded = await loadPages(
      workshop,
      reader,
      toLoad,
      snapshot.horizon,
      (block) => isTimelines && this.takeRoom(block),
    );
    const alone = await this.readAlone(pages.filter((_, index) => sparse[index] && !held[index]));

    return pages.map((page, index) => {
      const { block, version } =
        projected[index] ?? held[index] ?? (sparse[index] ? alone : null) ?? loaded[toLoad.indexOf(page)];
      const toProject = isTimelines || projected[index] ? "nothing" : sparse[index] ? "wanted" : "all";
      return { range: page.outline, block, version, toProject };
    });
  }

  /** The timelines of just the wanted users of some pages, from their events. */
  private async readAlone(pages: Page[]): Promise<PageContent | null> {
    if (pages.length === 0) return null;
    const users = pages.flatMap(({ outline }) => [...(this.usersIn(outline) ?? [])]);
    const { events } = await readSlices(this.reader, users.map(wholeOf));
    return {
      block: await this.workshop.threads.run("derive", events, events.rows),
      version: this.snapshot.version,
    };
  }

  private find(page: Page, projection: Projection): PageContent | undefined {
    return page.find(projection, this.snapshot.horizon);
  }

  private takeRoom({ byteLength }: SharedArrayBuffer): boolean {
    return (this.room -= byteLength) >= 0;
  }

  private isSparse({ outline }: Page): boolean {
    const areFew = this.users !== null && this.users.size <= this.workshop.tuning.fewUsers;
    return areFew && (this.usersIn(outline)?.length ?? 0) < SPARSE_SHARE * outline.users;
  }

  private eventsWantedIn(page: Page): number {
    const { outline } = page;
    const users = this.isSparse(page) ? this.usersIn(outline) : null;
    return users ? (outline.events * users.length) / outline.users : outline.events;
  }

  /** Null for everyone. */
  private usersIn(range: UserRange): Int32Array | null {
    return this.users && keysIn(this.users.keys, range);
  }
}
