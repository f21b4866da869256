import { isDeepStrictEqual } from "node:util";
import { logFiles } from "./log-files.js";
import { LONG_TAIL } from "./logs.js";
import { RACES } from "./races.js";
import { withServer, type Server } from "./server.js";
import { timeUsualStart } from "./start.js";
import { onCopyOfStore, untilPagesAreStored } from "./stores.js";
import { duration, megabytes, MEGABYTE, report, timed, type Timed } from "./timing.js";

/** What a server may hold beyond its limit: its code, its threads and the work in hand. */
const ALLOWANCE_MB = 400;

/** The usual questions, to a server with a tenth of the memory that they need. */
export async function benchTightMemory(scale: number): Promise<void> {
  await onCopyOfStore(await logFiles(LONG_TAIL, scale), async (folder) => {
    const roomy = await withServer(folder, async (server) => {
      const answers = await askAll(server);
      await untilPagesAreStored(folder);
      return { answers, bytes: await server.gauge("reprise_memory_bytes") };
    });
    const start = await timeUsualStart(folder);
    const limit = Math.ceil(roomy.bytes / 10 / MEGABYTE);
    const tight = await withServer(
      folder,
      async (server) => ({ answers: await askAll(server), peak: await server.stop() }),
      { settings: { REPRISE_MEMORY_MB: String(limit) } },
    );

    report("the limit", `${limit} MB, of ${megabytes(roomy.bytes)} needed`);
    for (const [index, { time }] of tight.answers.entries()) {
      report(RACES[index].name, duration(time), { text: `a start's ${duration(start)}`, met: time <= start });
    }
    const same = tight.answers.filter(({ result }, index) =>
      isDeepStrictEqual(result, roomy.answers[index].result),
    );
    report("the same answers", `${same.length} of ${RACES.length}`, {
      text: "all",
      met: same.length === RACES.length,
    });
    report("the server's peak memory", `${tight.peak.toFixed(0)} MB`, {
      text: `${limit + ALLOWANCE_MB} MB`,
      met: tight.peak <= limit + ALLOWANCE_MB,
    });
  });
}

async function askAll({ ready, ask }: Server): Promise<Timed<unknown>[]> {
  await ready();
  const answers: Timed<unknown>[] = [];
  for (const { query } of RACES) answers.push(await timed(() => ask(query)));
  return answers;
}
