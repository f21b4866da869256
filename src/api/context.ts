import type { PublicView } from "../privacy/rule.js";
import { cancelled } from "../runtime/reprise-error.js";
import type { Reader, ReadOptions } from "../store/db/reader.js";
import type { Store } from "../store/db/store.js";
import { createLoaders, type Loaders } from "./loaders.js";

/** What the resolvers of one request share: a snapshot of the store, and loaders that read from it. */
export class Context {
  /** Apollo hands resolvers a shallow copy of the context, so what changes is kept one level down. */
  private readonly state: { view?: { reader: Reader; loaders: Loaders }; ended?: true; mutated?: true } = {};

  constructor(
    private readonly store: Store,
    /** Whether the store holds the demo's simulated service. */
    readonly simulated: boolean,
    private readonly options: ReadOptions = {},
    /** The user attributes that a public key may use. Null for a caller who may see single users. */
    private readonly publicAttributes: string[] | null = null,
  ) {}

  get reader(): Reader {
    return this.open().reader;
  }

  get loaders(): Loaders {
    return this.open().loaders;
  }

  get publicView(): PublicView | null {
    return this.publicAttributes && { reader: this.reader, attributes: this.publicAttributes };
  }

  /** Whether the answer so far depends on the time of day. */
  get usedClock(): boolean {
    return this.state.view?.reader.usedClock ?? false;
  }

  /** Runs a mutation's work while holding no connection. What is read afterwards sees what it committed. */
  async mutate<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
    this.state.mutated = true;
    await this.release();
    return work(this.store);
  }

  /** Gives the connection back for good. Resolvers that outlive their request, as after an error, fail. */
  async close(): Promise<void> {
    this.state.ended = true;
    await this.release();
  }

  private async release(): Promise<void> {
    const { view } = this.state;
    this.state.view = undefined;
    await view?.reader.close();
  }

  private open(): { reader: Reader; loaders: Loaders } {
    if (this.state.ended) throw cancelled();
    if (!this.state.view) {
      const reader = this.store.reader({
        ...this.options,
        replicaFrom: this.state.mutated ? undefined : this.options.replicaFrom,
        // A public key's blocks are of users who agree now. What each of them was before would tell them apart.
        latestAttributesOnly: this.publicAttributes !== null,
      });
      this.state.view = { reader, loaders: createLoaders(reader) };
    }
    return this.state.view;
  }
}
