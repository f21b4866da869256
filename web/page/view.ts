import type { Overview } from "../api/overview.js";
import type { Address } from "./address.js";
import type { Content } from "./element.js";

export interface Visit {
  address: Address;
  overview: Overview;
}

export interface Report {
  /** Replaces the view's subject, where the name is known only from the answer. */
  subject?: string;
  /** What the figures show, in a plain sentence. */
  finding: string;
  /** What it rests on. */
  detail?: Content;
  body?: Content;
}

/** A view's controls stay on the page when its report fails, so that a bad choice can be undone. */
export interface View {
  subject?: string;
  controls?: Content;
  report: () => Promise<Report>;
}
