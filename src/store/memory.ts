import { LRUCache } from "lru-cache";

/** What a process keeps of the store between requests. Every entry says which version it is true of. */
export class Memory {
  private readonly entries: LRUCache<string, object>;
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(readonly bytes: number) {
    this.entries = new LRUCache({ maxSize: Math.max(1, bytes) });
  }

  /** The caller knows what it keeps under its own key. */
  get(key: string): unknown {
    return this.entries.get(key);
  }

  set(key: string, value: object, bytes: number): void {
    // The cache would keep the old size of a value that it already holds.
    this.entries.delete(key);
    this.entries.set(key, value, { size: Math.ceil(bytes) + 2 * key.length + 100 });
  }

  /** Runs `work` once earlier work under the same key has ended, so that requests do not load a thing twice. */
  async inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.turns.get(key) ?? Promise.resolve()).then(work, work);
    this.turns.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.turns.get(key) === turn) this.turns.delete(key);
    }
  }

  /** The value kept under `key` if it is of this version; else what `load` gives, which is then kept. */
  async remember<Value>(
    key: string,
    version: number,
    load: () => Promise<Value>,
    bytesOf: (value: Value) => number,
  ): Promise<Value> {
    const kept = (): { value: Value } | undefined => {
      const entry = this.get(key) as { version: number; value: Value } | undefined;
      return entry?.version === version ? entry : undefined;
    };
    const keep = async (): Promise<{ value: Value }> => {
      const entry = { version, value: await load() };
      this.set(key, entry, bytesOf(entry.value));
      return entry;
    };
    return (kept() ?? (await this.inTurn(key, async () => kept() ?? keep()))).value;
  }
}
