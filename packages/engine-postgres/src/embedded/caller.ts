import type { PGlite } from '@electric-sql/pglite';
import type { Upkeep } from '../storage/embedded-upkeep.ts';
import type { Channel, Reply } from './messages.ts';
import { Session } from './session.ts';
import type { Turns } from './turns.ts';

/** How long an open transaction may keep the others waiting, as when its process is stopped in a debugger. */
const IDLE_MILLISECONDS = 10_000;

/** What a server says after its `idle_in_transaction_session_timeout`, followed by ReadyForQuery. */
function rolledBack(): Uint8Array<ArrayBuffer> {
  const fields = 'SERROR\0C25P03\0Mthe transaction stood idle while another process waited, and was rolled back\0\0';
  return Uint8Array.from(
    Buffer.from(`E\0\0\0${String.fromCharCode(4 + fields.length)}${fields}Z\0\0\0\x05I`, 'latin1'),
  );
}

export interface Host {
  readonly backend: PGlite;
  readonly upkeep: Upkeep;
  readonly turns: Turns;
}

/** One opener's use of the database. It keeps its turn for a request, or to the end of a transaction. */
export class Caller implements Channel {
  readonly #host: Host;
  readonly #session: Session;
  #endTurn: (() => void) | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #wasRolledBack = false;

  constructor(host: Host) {
    this.#host = host;
    this.#session = new Session(host.backend);
  }

  async request(bytes: Uint8Array, reply: Reply): Promise<void> {
    clearInterval(this.#idleTimer);
    if (this.#wasRolledBack) {
      // The rest of the transaction must not run on its own.
      this.#wasRolledBack = false;
      return reply(rolledBack());
    }
    const { turns, upkeep } = this.#host;
    this.#endTurn ??= await turns.take();
    reply(await this.#session.receive(bytes));
    upkeep.count(bytes.length);
    if (this.#session.idle) {
      await upkeep.whenIdle();
      this.#endTurn();
      this.#endTurn = undefined;
    } else {
      this.#idleTimer = setInterval(() => this.#giveWay(), IDLE_MILLISECONDS);
    }
  }

  async reset(): Promise<void> {
    clearInterval(this.#idleTimer);
    this.#wasRolledBack = false;
    const endTurn = this.#endTurn;
    this.#endTurn = undefined;
    this.#session.forgetUnread();
    if (endTurn) await this.#session.rollBack().then(endTurn);
  }

  #giveWay(): void {
    if (!this.#host.turns.isAwaited) return;
    void this.reset();
    this.#wasRolledBack = true;
  }
}
