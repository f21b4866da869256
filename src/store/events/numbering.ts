/** Numbers distinct ids from 0, in order of appearance. */
export class Numbering {
  readonly ids: string[] = [];
  private readonly numbers = new Map<string, number>();

  /** The `fixed` ids come first. Their numbers are also their keys, in every store. */
  constructor(readonly fixed: readonly string[] = []) {
    for (const id of fixed) this.numberOf(id);
  }

  find(id: string): number | undefined {
    return this.numbers.get(id);
  }

  numberOf(id: string): number {
    let number = this.numbers.get(id);
    if (number === undefined) {
      // A substring would keep the whole chunk of the file that it was cut from in memory.
      const copy = Buffer.from(id).toString();
      number = this.ids.push(copy) - 1;
      this.numbers.set(copy, number);
    }
    return number;
  }
}
