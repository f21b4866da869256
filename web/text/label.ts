const LABELS = new Map([
  ["SATISFACTION", "Predicted satisfaction"],
  ["DOWNSTREAM", "Downstream listens"],
  ["MAX_LOVE", "Love of the top track"],
  ["SUM_LOVE", "Total track love"],
  ["ACTIVE", "Share who played"],
  ["ARTISTS", "Different artists"],
  ["BACKGROUND", "Background listening"],
  ["NOW_AND_LATER", "Listen now and later"],
  ["DONT_SHIP", "Don’t ship"],
  ["INVERTED_U", "Rises, then falls"],
  ["U_SHAPED", "Falls, then rises"],
  ["INCONCLUSIVE", "No clear change"],
]);

/** An enum's value in words. */
export function label(value: string): string {
  return LABELS.get(value) ?? value[0] + value.slice(1).toLowerCase().replaceAll("_", " ");
}
