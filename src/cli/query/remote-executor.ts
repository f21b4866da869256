import { setTimeout as sleep } from "node:timers/promises";
import { badInput } from "../../runtime/reprise-error.js";
import { printable } from "../../runtime/text/printable.js";
import type { QueryResult, Execute } from "./answer.js";

const BUSY = [429, 503];
const MOST_RETRIES = 8;
const LONGEST_WAIT_SECONDS = 60;

/** Runs operations on a server. While it says that it is busy, they are sent again after the wait that it asks for. */
export function remoteExecutor(address: string, key?: string): Execute {
  const url = endpoint(address);
  // Checked here because fetch's own refusal would print the key.
  if (key && !/^[!-~]+$/.test(key)) throw new Error("The key has a space or a character that no key has.");
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };

  return async (operation) => {
    const request = { method: "POST", headers, body: JSON.stringify(operation), redirect: "manual" } as const;
    for (let retry = 0; ; retry++) {
      const response = await fetch(url, request).catch((error: unknown) => {
        const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
        throw new Error(`No answer from ${url.href} (${code ?? message}). Is the server running?`);
      });
      if (!BUSY.includes(response.status) || retry === MOST_RETRIES) return readAnswer(response);
      await response.body?.cancel();
      const asked = Number(response.headers.get("retry-after") ?? NaN);
      const seconds = Math.min(asked >= 0 ? asked : 2 ** retry, LONGEST_WAIT_SECONDS);
      console.error(`The server is busy (${response.status}). Trying again in ${seconds} s.`);
      await sleep(1000 * seconds);
    }
  };
}

function endpoint(address: string): URL {
  const url = URL.parse(address);
  if (url?.username || url?.password) throw new Error("--url has a password. Give a key in REPRISE_KEY.");
  if (!url || !/^https?:$/.test(url.protocol))
    throw badInput("--url", address, "an address such as http://localhost:4000");
  if (url.pathname.endsWith("/")) url.pathname += "graphql";
  return url;
}

async function readAnswer(response: Response): Promise<QueryResult> {
  const answer = (await response.json().catch(() => null)) as QueryResult | null;
  if (answer?.data || Array.isArray(answer?.errors)) return answer;
  const moved = response.headers.get("location");
  const problem = moved ? `a redirect to ${printable(moved)}` : "no GraphQL answer";
  throw new Error(`${response.url} gave status ${response.status} and ${problem}.`);
}
