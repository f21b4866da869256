/** A write that touches more users is recorded as having changed anything, and the log is then read afresh. */
const MOST_USERS_LISTED = 1_000_000;

/** A row of `changes` takes about as much room as listing this many users. */
const WEIGHT_OF_A_WRITE = 5;

/** A write is kept until later ones have listed ten times the store's users, and a million. Reading afresh then costs less. */
const WEIGHT_KEPT = "greatest(1e6, 10 * (select max(key)::bigint from users))";

/** Old rows are dropped whenever the running weight passes a multiple of this. */
const WEIGHT_BETWEEN_CLEANINGS = 100_000;

/** A stretch of one user's events, with both ends included. Times are milliseconds since 1970, and may be infinite. */
export interface Slice {
  user: number;
  from: number;
  to: number;
}

interface ChangedSlice extends Slice {
  /** How many rows were added to it. */
  rows: number;
}

/** What one write changed, as far as readers that keep things in memory need to know. */
export class WriteChanges {
  /** Whether the description of any user or track changed. */
  catalog = false;
  /** Set in place of `catalog` where only users changed. */
  users = false;
  /** Whether anything at all may have changed, so that nothing which was derived before can be kept. */
  everything = false;
  /** Whether a user was erased. */
  erasure = false;
  /** The users whose assignments or outcomes changed. */
  readonly assigned = new Set<number>();
  private readonly slices = new Map<number, ChangedSlice>();

  /** Any event of the user from `from` to `to` may have appeared, gone or changed. */
  noteEvents(user: number, from: number, to: number, rowsAdded: number): void {
    const slice = this.slices.get(user) ?? { user, from, to, rows: 0 };
    slice.from = Math.min(slice.from, from);
    slice.to = Math.max(slice.to, to);
    slice.rows += rowsAdded;
    this.slices.set(user, slice);
  }

  /**
   * A statement, without parameters, that raises the store's version, records the changes and selects `distributed`.
   * It locks the store's row until the commit. Versions follow the clock, so that a store which is restored from a
   * backup does not use one again.
   */
  get sql(): string {
    const slices = [...this.slices.values()];
    const size = slices.length + this.assigned.size;
    const isListed = !this.everything && size <= MOST_USERS_LISTED;
    const array = (values: number[]): string => (isListed ? `'{${values.join()}}'` : "null");
    const column = (field: keyof ChangedSlice): string => array(slices.map((slice) => slice[field]));
    const weight = WEIGHT_OF_A_WRITE + (isListed ? size : 0);
    const next = "greatest(version + 1, (extract(epoch from statement_timestamp()) * 1e6)::bigint)";
    return `
      with raised as (
        update store set previous_version = version, version = ${next}, weight = weight + ${weight},
          catalog_version = ${this.users || this.catalog || this.everything ? next : "catalog_version"},
          track_version = ${this.catalog || this.everything ? next : "track_version"},
          erased_version = ${this.erasure ? next : "erased_version"}
        returning *
      ), recorded as (
        insert into changes (version, previous, weight, user_keys, row_counts, first_at, last_at, assigned_keys)
        select version, previous_version, weight, ${column("user")}, ${column("rows")}, ${column("from")},
               ${column("to")}, ${array([...this.assigned])}
        from raised
      ), cleaned as (
        delete from changes
        where (select weight % ${WEIGHT_BETWEEN_CLEANINGS} < ${weight} from raised)
          and weight < (select weight - ${weight} - ${WEIGHT_KEPT} from raised)
      )
      select distributed from raised`;
  }
}
