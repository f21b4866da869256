import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import * as fs from "node:fs";
import { RepriseError } from "../../runtime/reprise-error.js";
import { clusterAccount } from "./account.js";
import { adoptCopy } from "./adopt-copy.js";
import { requirePrograms } from "./programs.js";

const PORT = 5432;

/** A socket's whole path, with its name of 14 bytes, must fit in about 100. */
const LONGEST_SOCKET_FOLDER = 85;

const SETTINGS = `
listen_addresses = ''
port = ${PORT}
shared_buffers = 512MB
max_wal_size = 4GB
work_mem = 32MB
# Statements and error details can quote personal data.
log_min_error_statement = panic
log_error_verbosity = terse
log_checkpoints = off
`;

/** The files and programs of a private PostgreSQL cluster, which listens only on a socket in a 0700 folder. */
export class LocalCluster {
  readonly url: string;
  private readonly data: string;
  private readonly sockets: string;
  private readonly account = clusterAccount();
  /** Where the log ended at `prepare`. What comes before is about other runs. */
  private logOffset = 0;

  constructor(
    private readonly folder: string,
    name: string,
  ) {
    fs.mkdirSync(dirname(folder), { recursive: true });
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.data = join(fs.realpathSync(folder), name);
    const fits = this.data.length <= LONGEST_SOCKET_FOLDER && /^[\w./-]+$/.test(this.data);
    const digest = createHash("sha256").update(this.data).digest("hex").slice(0, 16);
    this.sockets = fits ? this.data : `/tmp/reprise-${digest}`;
    if (!fits) this.claimSocketFolder();
    this.url = `postgresql://reprise@localhost:${PORT}/postgres?sslmode=disable&host=${this.sockets}`;
  }

  /** Makes the cluster ready to start: a new one if there is none. */
  async prepare(): Promise<void> {
    if (fs.existsSync(this.data)) adoptCopy(this.data);
    else await this.create();
    this.logOffset = fs.statSync(this.log, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Builds the cluster aside and renames it, so that commands which start together share one. */
  private async create(): Promise<void> {
    // This comes first, since the user may install missing programs in this folder, and the account must reach them.
    if (fs.readdirSync(this.folder).length === 0) this.giveToAccount(this.folder);
    const programs = requirePrograms();
    const aside = fs.mkdtempSync(`${this.data}-`);
    try {
      this.giveToAccount(aside);
      const options = ["--username=reprise", "--auth=trust", "--encoding=UTF8", "--locale=C"];
      await this.run(programs, "initdb", ["-D", aside, ...options]);
      fs.appendFileSync(join(aside, "postgresql.conf"), SETTINGS);
      fs.renameSync(aside, this.data);
    } catch (error) {
      fs.rmSync(aside, { recursive: true, force: true });
      if (!fs.existsSync(this.data)) throw error;
    }
  }

  /** Fails if the cluster is already running, starting or stopping. */
  async start(): Promise<void> {
    await this.control("start", "--log", this.log, "--options", `-k ${this.sockets}`);
  }

  async stop(): Promise<void> {
    await this.control("stop", "--mode=fast");
  }

  /** Whether a server process has claimed the cluster, and was not killed since. */
  isClaimed(): boolean {
    try {
      return process.kill(parseInt(fs.readFileSync(join(this.data, "postmaster.pid"), "utf8")), 0);
    } catch {
      return false;
    }
  }

  /** What the server said last, which explains a failed start. */
  lastWords(): string {
    const lines = fs.existsSync(this.log)
      ? fs.readFileSync(this.log).toString("utf8", this.logOffset).split("\n")
      : [];
    return lines.findLast((line) => /FATAL|PANIC/.test(line)) ?? "";
  }

  private get log(): string {
    return join(this.data, "server.log");
  }

  private async control(action: string, ...options: string[]): Promise<void> {
    const major = Number(fs.readFileSync(join(this.data, "PG_VERSION"), "utf8"));
    await this.run(requirePrograms(major), "pg_ctl", [action, "-D", this.data, "--timeout=600", ...options]);
  }

  private async run(programs: string, name: string, options: string[]): Promise<void> {
    const env = { PATH: process.env.PATH, HOME: this.folder, LC_ALL: "C", TZ: "UTC" };
    try {
      await promisify(execFile)(join(programs, name), options, { ...this.account, env, cwd: "/" });
    } catch (cause) {
      const said = (cause as { stderr: string }).stderr.trim().split("\n")[0];
      const advice =
        this.account && said.includes("Permission denied")
          ? ' Under root, PostgreSQL runs as "nobody", who must be able to enter that folder and each one above it. Allow that, or set REPRISE_DATA_DIR to another.'
          : "";
      throw new RepriseError("STORE_UNAVAILABLE", `The store in ${this.folder} failed: ${said}.${advice}`, {
        cause,
      });
    }
  }

  private giveToAccount(path: string): void {
    if (this.account) fs.chownSync(path, this.account.uid, this.account.gid);
  }

  /** The name is predictable, so a folder that someone else made is never trusted. */
  private claimSocketFolder(): void {
    if (fs.mkdirSync(this.sockets, { recursive: true, mode: 0o700 })) this.giveToAccount(this.sockets);
    const { uid, mode } = fs.lstatSync(this.sockets);
    if (![process.getuid?.(), this.account?.uid].includes(uid) || mode !== (fs.constants.S_IFDIR | 0o700)) {
      throw new RepriseError(
        "STORE_UNAVAILABLE",
        `${this.sockets} is not a private folder; remove it and retry.`,
      );
    }
  }
}
