import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const TICKET_LIFETIME_MS = 120_000;

function newSecret(): string {
  return randomBytes(24).toString('base64url');
}

function carries({ headers }: IncomingMessage, secret: string): boolean {
  const [given, expected] = [Buffer.from(headers.authorization ?? ''), Buffer.from(`Bearer ${secret}`)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

/** Another site's page names itself in `Origin`, and one whose DNS points at this machine names itself in `Host`. */
export function isFromOwnPage({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const isOurs = [`127.0.0.1:${socket.localPort}`, `localhost:${socket.localPort}`].includes(host ?? '');
  return isOurs && (origin === undefined || origin === `http://${host}`);
}

/** The secrets of one launch. They travel in a header: a cookie would go to every other port of this machine too. */
export class Gate {
  readonly token = newSecret();
  #ticket: { secret: string; expires: number } | undefined;

  admits(request: IncomingMessage): boolean {
    return carries(request, this.token);
  }

  /** For a browser's command line, which other users can read: it buys the token once, and soon expires. */
  issueTicket(): string {
    this.#ticket = { secret: newSecret(), expires: Date.now() + TICKET_LIFETIME_MS };
    return this.#ticket.secret;
  }

  redeems(request: IncomingMessage): boolean {
    const ticket = this.#ticket;
    if (!ticket || Date.now() > ticket.expires || !carries(request, ticket.secret)) return false;
    this.#ticket = undefined;
    return true;
  }
}
