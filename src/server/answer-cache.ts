import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { weekOf } from "../runtime/calendar.js";
import type { Caller } from "./access/gate.js";

export interface HttpAnswer {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

/** What an entry takes besides its body. */
const OVERHEAD_BYTES = 500;

/** Whole answers to queries, for as long as the store and the week stay the same. */
export class AnswerCache {
  private readonly answers: LRUCache<string, HttpAnswer>;
  private version = 0;

  constructor(bytes: number) {
    const maxSize = Math.max(8, bytes);
    this.answers = new LRUCache({
      maxSize,
      maxEntrySize: maxSize >> 3,
      sizeCalculation: ({ body }) => body.length + OVERHEAD_BYTES,
    });
  }

  get bytes(): number {
    return this.answers.calculatedSize;
  }

  /** `request` is all else that the answer depends on. */
  keyOf({ version, role, grants }: Caller, request: unknown): string {
    // Older answers can never be asked for again, and may be about a user who has been erased.
    if (version !== this.version) this.answers.clear();
    this.version = version;
    return digest(JSON.stringify([version, weekOf(Date.now()), role, grants, request]));
  }

  get(key: string): HttpAnswer | undefined {
    return this.answers.get(key);
  }

  set(key: string, answer: HttpAnswer): void {
    this.answers.set(key, answer);
  }
}

export function digest(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("base64url");
}
