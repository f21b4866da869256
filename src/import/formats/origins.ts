import { InvalidField } from "../../runtime/validation.js";
import { type Origin, SOURCE_KINDS, UNTRACED } from "../../store/events/sources/source.js";

const SOURCE = new RegExp(`^(\\w+):([\\da-f]{32}|${UNTRACED})$`);

/** A source as an export names it: `live`, or its kind and fingerprint, as in `exact:0f3a…`. */
export function parseOrigin(field: string, text: string): Origin {
  if (text === "live") return text;
  const [, name, fingerprint] = SOURCE.exec(text) ?? [];
  const kind = SOURCE_KINDS.find((known) => known === name);
  if (!kind) throw new InvalidField(field, text, "a source as `reprise export` names it");
  return { kind, fingerprint };
}
