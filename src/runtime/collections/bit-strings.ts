// A bit string is kept in 32-bit words, from the lowest bit of the first.

export function wordsOfBits(bits: number): number {
  return (bits + 31) >>> 5;
}

/** One word of the bit string that starts with `ones` ones. */
export function leadingOnes(ones: number, word: number): number {
  const left = ones - 32 * word;
  return left >= 32 ? -1 : left <= 0 ? 0 : ~(-1 << left);
}

/** The number of ones in a word. */
export function countBits(word: number): number {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) count++;
  return count;
}
