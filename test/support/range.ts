/** The whole numbers from `first` up to `end` or, given one number, from 0 up to it. */
export function range(first, end = undefined) {
  return end === undefined
    ? range(0, first)
    : Array.from({ length: end - first }, (_, index) => first + index);
}
