import type { InputOf, OperationName, OutputOf } from '@keyweave/core/engine/engine';
import type { Calls, Reply } from '../../src/protocol.ts';

/** What the server or the engine refused. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function post(path: string, body: BodyInit, secret = localStorage.getItem('token')): Promise<Response> {
  return fetch(`/api/${path}`, { method: 'POST', headers: { authorization: `Bearer ${secret}` }, body }).catch(() => {
    throw new Refusal('Disconnected', 'No answer came from the console’s command. Is it still running?');
  });
}

export function outputOf<Output>(reply: Reply<Output>): Output {
  if ('failure' in reply) throw new Refusal(reply.failure.code, reply.failure.message);
  return reply.output;
}

export async function call<Name extends keyof Calls>(
  name: Name,
  input: Calls[Name]['input'],
): Promise<Calls[Name]['output']> {
  return outputOf(await (await post(name, JSON.stringify(input))).json());
}

/** Sends a request to the engine. */
export function send<Name extends OperationName>(operation: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  return call('send', { operation, input }) as Promise<OutputOf<Name>>;
}

/** Takes the launch's secret out of the address, so that bookmarks and screenshots never hold it. */
export async function signIn(): Promise<void> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const ticket = fragment.get('ticket');
  if (!ticket && !fragment.has('token')) return;
  history.replaceState(null, '', location.pathname + location.search);
  const token = ticket ? (await (await post('redeem', '', ticket)).json()).output : fragment.get('token');
  if (token) localStorage.setItem('token', token);
}
