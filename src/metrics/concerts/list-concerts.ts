import { readConcerts, type Concert } from "../../store/concerts/concert.js";
import type { Reader } from "../../store/db/reader.js";
import { connectionOf, openPage, type Connection, type PageRequest } from "../catalog/paging.js";

export async function listConcerts(reader: Reader, page: PageRequest): Promise<Connection<Concert>> {
  const after = openPage<[string]>("concerts", page, ["string"])?.[0] ?? "";
  return connectionOf(
    "concerts",
    page,
    await readConcerts(reader, "name > $1", [after], page.first + 1),
    ({ name }) => [name],
    async () => (await reader.row<{ count: number }>("select count(*) from concerts")).count,
  );
}
