import type { Reader } from "../../store/db/reader.js";

export interface Headcount {
  visitors: number;
  visitorsWithoutProfile: number;
}

/** For each concert, its visitors with and without a taste profile. */
export async function headcounts(reader: Reader, concerts: readonly number[]): Promise<Headcount[]> {
  const rows = await reader.rows<Headcount & { key: number }>(
    `select concert_key as key, count(ranks) as visitors, count(*) - count(ranks) as "visitorsWithoutProfile"
     from concert_visitors where concert_key = any($1) group by concert_key`,
    [concerts],
  );
  const byKey = new Map(rows.map((row) => [row.key, row]));
  return concerts.map((key) => byKey.get(key) ?? { visitors: 0, visitorsWithoutProfile: 0 });
}
