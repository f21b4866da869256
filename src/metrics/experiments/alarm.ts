/** A check of validity with a p under this shows that users were not assigned as they should have been. */
export const ALARM = 0.001;
