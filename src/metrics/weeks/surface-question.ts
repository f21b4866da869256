/** A surface as a reducer takes it. */
export interface SurfaceQuestion {
  /** Its key. */
  surface: number;
  /** The complete weeks, ascending. */
  complete: number[];
}
