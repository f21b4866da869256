/** Users over time, worked out afresh from everything that was said. A field is "age" or an attribute's name. */
export class NaiveHistory {
  said = [];

  /** Rows as `upsertUsers` takes them, with `since` in milliseconds. In one write, those without it come first. */
  write(rows) {
    const isUndated = ({ since }) => since === undefined;
    this.said.push(...rows.filter(isUndated), ...rows.filter((row) => !isUndated(row)));
  }

  get ids() {
    return [...new Set(this.said.map(({ id }) => id))].sort();
  }

  valueAt(id, field, time) {
    const valueIn = (row) => (field === "age" ? row.age : row.attributes?.[field]);
    const own = this.said.filter((row) => row.id === id);
    const naming = own.filter((row) => valueIn(row) !== undefined);
    const forAllTime = naming.findLast(({ since }) => since === undefined);
    const dated = naming.slice(naming.lastIndexOf(forAllTime) + 1).sort((a, b) => a.since - b.since);
    const upTo = (end) => dated.findLast(({ since }) => since <= end);
    if (upTo(time)) return valueIn(upTo(time));
    const earliest = upTo(Math.min(...own.map(({ since }) => since ?? Infinity)));
    return (forAllTime && valueIn(forAllTime)) ?? (earliest && valueIn(earliest)) ?? null;
  }

  descriptionAt(id, names, time) {
    const values = names.map((name) => [name, this.valueAt(id, name, time)]);
    const attributes = Object.fromEntries(values.filter(([, value]) => value !== null));
    return { age: this.valueAt(id, "age", time), attributes };
  }

  passes(id, { ids = [id], minAge, attributes = [] }, time) {
    return (
      ids.includes(id) &&
      (minAge === undefined || (this.valueAt(id, "age", time) ?? -1) >= minAge) &&
      attributes.every(({ name, in: values }) => values.includes(this.valueAt(id, name, time)))
    );
  }
}
