import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ask } from "./client.js";
import { peakMegabytesIn, startCommand } from "./command.js";

export interface ServerOptions {
  /** Whether it may keep answers. By default it computes every one anew. */
  cache?: boolean;
  /** Variables of its environment. */
  settings?: Record<string, string>;
}

/** A running `reprise serve`. */
export interface Server {
  url: string;
  ask: <Data>(query: string, variables?: object) => Promise<Data>;
  /** Waits until it has loaded the log. */
  ready: () => Promise<void>;
  /** Reads one of its Prometheus gauges. */
  gauge: (name: "process_resident_memory_bytes" | "reprise_memory_bytes") => Promise<number>;
  /** Ends it, and gives the most memory that it held, in megabytes. */
  stop: () => Promise<number>;
}

/** Serves the store in `folder`, and runs `work` as soon as the server gives its address. */
export async function withServer<Result>(
  folder: string,
  work: (server: Server) => Promise<Result>,
  { cache = false, settings }: ServerOptions = {},
): Promise<Result> {
  const child = startCommand(folder, ["serve", "--port", "0", ...(cache ? [] : ["--no-cache"])], settings);
  const closed = once(child, "close");
  let peakMegabytes = NaN;
  createInterface(child.stderr).on("line", (line) => {
    if (line.startsWith("peak")) peakMegabytes = peakMegabytesIn(line);
    else console.error(line);
  });
  const stop = async (): Promise<number> => {
    child.kill();
    await closed;
    return peakMegabytes;
  };
  try {
    const url = /http:\S+/.exec(String(await Promise.race([once(child.stdout, "data"), closed])))?.[0];
    if (!url) throw new Error("The server did not start.");
    return await work({
      url,
      ask: (query, variables) => ask(url, query, variables),
      ready: () => untilReady(url),
      gauge: (name) => readGauge(url, name),
      stop,
    });
  } finally {
    await stop();
  }
}

async function untilReady(url: string): Promise<void> {
  while ((await fetch(`${url}/ready`)).status === 503) await sleep(50);
}

async function readGauge(url: string, name: string): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  const line = metrics.split("\n").find((text) => text.startsWith(`${name} `));
  if (!line) throw new Error(`The server has no gauge ${name}.`);
  return Number(line.slice(name.length));
}
