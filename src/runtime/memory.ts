import { LRUCache } from "lru-cache";

interface Entry {
  value: object;
  onEvict?: () => void;
}

/** What an entry takes besides its value and its key. */
const OVERHEAD_BYTES = 100;

/** The one memo of all that a process keeps of the store between requests, within one budget. */
export class Memory {
  private readonly entries: LRUCache<string, Entry>;
  private readonly reserved = new Map<string, number>();
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(readonly bytes: number) {
    this.entries = new LRUCache({
      maxSize: Math.max(1, bytes),
      dispose: ({ onEvict }, _, reason) => reason === "evict" && onEvict?.(),
    });
  }

  /** The budget, less what is reserved. */
  get capacity(): number {
    return [...this.reserved.values()].reduce((rest, bytes) => rest - bytes, this.bytes);
  }

  get freeBytes(): number {
    return this.capacity - this.entries.calculatedSize;
  }

  /** The value under a key, whose type the caller knows from having set it. */
  get(key: string): unknown {
    return this.entries.get(key)?.value;
  }

  /** Pushes out what was used least recently, if need be. Returns whether the value fits. */
  set(key: string, value: object, bytes: number, onEvict?: () => void): boolean {
    const size = Math.ceil(bytes) + 2 * key.length + OVERHEAD_BYTES;
    // The cache would keep the old size of a value that it already holds.
    this.entries.delete(key);
    if (size > this.capacity) return false;
    this.makeRoom(size);
    this.entries.set(key, { value, onEvict }, { size });
    return true;
  }

  delete(key: string): void {
    this.entries.delete(key);
  }

  clear(): void {
    while (this.entries.pop());
  }

  /** Counts something that cannot be dropped, in place of its earlier size. */
  reserve(name: string, bytes: number): void {
    this.reserved.set(name, bytes);
    this.makeRoom(0);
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

  private makeRoom(bytes: number): void {
    while (this.freeBytes < bytes && this.entries.pop());
  }
}
