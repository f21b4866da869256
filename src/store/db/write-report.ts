export interface WriteReport {
  /** Rows that changed the store. */
  stored: number;
  /** Rows that were there already, or came twice. */
  duplicates: number;
}

/** The report of a write whose rows belong to users. The three counts add up to the number of rows. */
export interface UserWriteReport extends WriteReport {
  /** Rows left out because their user was erased. */
  erased: number;
}
