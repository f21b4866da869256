export interface WriteReport {
  /** Rows that changed the store. */
  stored: number;
  /** Rows that were there already, or came twice. */
  duplicates: number;
}

/** Of a write of users' rows. The three counts add up to their number. */
export interface UserWriteReport extends WriteReport {
  /** Rows left out because their user was erased. */
  erased: number;
}
