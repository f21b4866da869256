import type { Transaction } from "../transaction.js";
import type { Pool } from "./pool.js";

const SILENT = "Waiting for the database, which does not answer. Ctrl-C gives up.";

/** While a transaction is held up, says by what, once for each cause. Returns the function that stops this. */
export function announceWaits(
  transaction: Transaction,
  pool: Pool,
  say: (message: string) => void,
): () => void {
  const said = new Set<string>();
  let stopped = false;
  let asking = false;

  async function look(): Promise<void> {
    if (asking || !transaction.busy) return;
    asking = true;
    const message = await causeOfWait(transaction, pool);
    asking = false;
    if (stopped || !message || said.has(message)) return;
    said.add(message);
    say(message);
  }

  const timer = setInterval(() => void look(), pool.waitMs / 2).unref();
  return () => {
    stopped = true;
    clearInterval(timer);
  };
}

async function causeOfWait({ backend = 0 }: Transaction, pool: Pool): Promise<string | undefined> {
  const holders = await pool.askAside<{ pid: number; name: string | null }>(
    `select pid, application_name as name from pg_stat_activity where pid = any(pg_blocking_pids(${backend}))`,
  );
  if (holders === null) return SILENT;
  if (holders.length === 0) return undefined;
  const [{ pid, name }] = holders;
  const holder = name === "reprise" ? "another Reprise, as in an import" : name || "another program";
  return `Waiting for a lock that is held by ${holder} (PostgreSQL's process ${pid}). Ctrl-C gives up.`;
}
