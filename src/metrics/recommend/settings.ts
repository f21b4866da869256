import { within } from "../../runtime/reprise-error.js";

export interface AlsSettings {
  factors: number;
  sweeps: number;
  regularization: number;
  /** The mean of α W. It sets α, and means the same for weightings whose W differ a hundredfold. */
  strength: number;
  seed: number;
}

export const DEFAULT_ALS: AlsSettings = { factors: 32, sweeps: 10, regularization: 10, strength: 4, seed: 1 };

/** The least and the most that each setting may be. */
export const ALS_LIMITS = {
  factors: [1, 128],
  sweeps: [1, 50],
  regularization: [0.001, 1_000_000],
  strength: [0.01, 1000],
} as const;

/** Refuses the first of the given settings that is out of bounds. */
export function checkSettings(settings: Partial<AlsSettings>): void {
  for (const [name, [least, most]] of Object.entries(ALS_LIMITS))
    within(name, settings[name as keyof AlsSettings] ?? least, least, most);
}
