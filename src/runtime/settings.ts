import { badInput } from "./reprise-error.js";

/** A whole number from the environment. */
export function numberSetting(name: string, fallback: number): number {
  const text = process.env[name];
  if (!text) return fallback;
  if (!/^\d+$/.test(text)) throw badInput(name, text, "a whole number");
  return Number(text);
}
