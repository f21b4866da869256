import { RepriseError } from "../../../runtime/reprise-error.js";

/**
 * Time is counted in ticks of a timer, not by the clock: while this process is busy it reads no answers, and
 * that must not count against the server.
 */
const TICKS_IN_WAIT = 20;
const TICKS_BEFORE_PROBE = 4;
/** This is less than the whole wait, to leave time for the error to reach the client. */
const TICKS_BEFORE_GIVING_UP = 17;

interface WatchedServer {
  /** Whether the server answers a trivial question on a new connection. */
  probe: () => Promise<boolean>;
  /** Breaks every connection. */
  hangUp: () => void;
}

interface Pending {
  ticksLeft: number;
  fail: (error: RepriseError) => void;
}

export class NoAnswer extends RepriseError {
  constructor() {
    super("STORE_UNAVAILABLE", "The database does not answer. It is safe to retry.");
  }
}

/**
 * Tells a server that has stopped from one that is working on a long statement: the second still answers a
 * probe. Once a server has been silent for the wait, all work fails at once, until a probe is answered.
 */
export class Watchdog {
  private readonly pending = new Set<Pending>();
  private readonly tickMs: number;
  private readonly timer: NodeJS.Timeout;
  private silentTicks = 0;
  private probing = false;

  constructor(
    waitMs: number,
    private readonly server: WatchedServer,
  ) {
    this.tickMs = waitMs / TICKS_IN_WAIT;
    this.timer = setInterval(() => this.tick(), this.tickMs).unref();
  }

  /** Runs `work`, and fails with `NoAnswer` if the server falls silent, or if it is not done within `limitMs`. */
  async watch<Result>(work: () => Promise<Result>, limitMs = Infinity): Promise<Result> {
    if (this.hasGivenUp) throw new NoAnswer();
    const pending: Pending = { ticksLeft: Math.max(2, limitMs / this.tickMs - 1), fail: () => undefined };
    this.pending.add(pending);
    try {
      return await new Promise<Result>((resolve, reject) => {
        pending.fail = reject;
        work().then(resolve, reject);
      });
    } finally {
      this.pending.delete(pending);
    }
  }

  /** To be called whenever the server has answered. */
  heard(): void {
    this.silentTicks = 0;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private get hasGivenUp(): boolean {
    return this.silentTicks >= TICKS_BEFORE_GIVING_UP;
  }

  private tick(): void {
    if (this.pending.size === 0 && !this.hasGivenUp) {
      this.silentTicks = 0;
      return;
    }
    this.silentTicks++;
    for (const pending of this.pending) {
      if (--pending.ticksLeft <= 0 || this.hasGivenUp) pending.fail(new NoAnswer());
    }
    if (this.silentTicks === TICKS_BEFORE_GIVING_UP) this.server.hangUp();
    if (this.silentTicks >= TICKS_BEFORE_PROBE && !this.probing) void this.probe();
  }

  private async probe(): Promise<void> {
    this.probing = true;
    if (await this.server.probe()) this.heard();
    this.probing = false;
  }
}
