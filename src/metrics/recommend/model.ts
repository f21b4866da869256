import { endianness } from "node:os";
import { sharedFloats } from "../../runtime/collections/shared-arrays.js";
import type { FixedSide } from "../../stats/linear/als.js";
import { ModelKind, type Fitted } from "../../store/models/model-kind.js";
import { byPopularity } from "./rank.js";
import type { AlsSettings } from "./settings.js";
import type { Scale, Weighting } from "./weighting.js";

/** Only the tracks' side is kept. A user's vector is solved from their plays when it is needed. */
export interface Recommender extends AlsSettings {
  weighting: Weighting;
  alpha: number;
  users: number;
  tracks: number;
  histories: number;
  losses: number[];
  scale: Scale;
  /** By column, as are `listeners` and the vectors. */
  trackIds: string[];
  listeners: number[];
  /** Little-endian 32-bit floats, in base 64. */
  packedVectors: string;
  gram: number[];
}

export const RECOMMENDERS = new ModelKind<Recommender>("recommender");

/** A model in the form that ranks tracks. */
export interface Unpacked {
  side: FixedSide;
  columnOf: Map<string, number>;
  popular: number[];
}

const unpacked = new WeakMap<Recommender, Unpacked>();

export function packVectors(vectors: Float64Array): string {
  return littleEndian(Buffer.from(new Float32Array(vectors).buffer)).toString("base64");
}

/** The result is kept for as long as the model stays in memory. */
export function unpack(model: Fitted<Recommender>): Unpacked {
  const known = unpacked.get(model);
  if (known) return known;
  const { factors, alpha, regularization } = model;
  const floats = new Float32Array(model.tracks * factors);
  const bytes = Buffer.from(floats.buffer);
  bytes.write(model.packedVectors, "base64");
  littleEndian(bytes);
  const vectors = sharedFloats(floats.length);
  vectors.set(floats);
  const result = {
    side: { factors, alpha, regularization, vectors, gram: Float64Array.from(model.gram) },
    columnOf: new Map(model.trackIds.map((id, column) => [id, column])),
    popular: byPopularity(model.listeners),
  };
  unpacked.set(model, result);
  return result;
}

/** Turns floats to or from this machine's byte order, in place. */
function littleEndian(bytes: Buffer): Buffer {
  return endianness() === "LE" ? bytes : bytes.swap32();
}
