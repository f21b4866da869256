import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "@jest/globals";
import { LocalCluster } from "../../src/store/local/cluster.js";

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** A PostgreSQL on loopback, for tests that change or disturb a whole server. `configure` runs before it starts. */
export function usePostgres(configure = () => undefined) {
  const server = {
    urlOf: (database) => `postgresql://reprise@127.0.0.1:${server.port}/${database}`,
    set: (lines) => appendFileSync(join(server.data, "postgresql.conf"), `${lines}\n`),

    /** Stops the server's processes, or only those that serve connections, while `work` runs. */
    async whilePaused(work, { postmaster = true } = {}) {
      const parent = parseInt(readFileSync(join(server.data, "postmaster.pid"), "utf8"));
      if (postmaster) process.kill(parent, "SIGSTOP");
      const children = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
        .split("\n")
        .map((line) => line.trim().split(/\s+/))
        .filter(([, ppid, ...args]) => Number(ppid) === parent && (postmaster || args.includes("reprise")))
        .map(([pid]) => Number(pid));
      signal(children, "SIGSTOP");
      try {
        return await work();
      } finally {
        signal([...children, parent], "SIGCONT");
      }
    },
  };
  beforeAll(async () => {
    server.folder = mkdtempSync(join(tmpdir(), "reprise-test-"));
    server.data = join(server.folder, "postgres");
    server.port = await freePort();
    server.cluster = new LocalCluster(server.folder, "postgres");
    await server.cluster.prepare();
    server.set(`listen_addresses = '127.0.0.1'\nport = ${server.port}\nfsync = off\nshared_buffers = 16MB`);
    configure(server);
    await server.cluster.start();
  });
  afterAll(async () => {
    await server.cluster.stop();
    rmSync(server.folder, { recursive: true });
  });
  return server;
}

function signal(pids, name) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      // A connection may have ended since it was listed.
      if (error.code !== "ESRCH") throw error;
    }
  }
}
