import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { OperationName } from '@keyweave/core/engine/engine';
import { invalidInput, KeyweaveError } from '@keyweave/core/errors';
import { RowProblem } from '@keyweave/core/transfer/formats/row';
import { withoutFlags } from '../advice.ts';
import { openItem } from '../items/open-item.ts';
import { readPage } from '../items/read-page.ts';
import { createItem, deleteItem, editItem } from '../items/write-item.ts';
import { runPattern } from '../patterns/run-pattern.ts';
import type { Calls, Reply } from '../protocol.ts';
import type { Workspace } from '../workspace.ts';

const MAX_BODY_MEGABYTES = 16;

const CALLS: {
  [Name in keyof Calls]: (workspace: Workspace, input: Calls[Name]['input']) => Promise<Calls[Name]['output']>;
} = {
  overview: async ({ overview }) => overview,
  send: ({ engine }, { operation, input }) => engine.send(operation as OperationName, input),
  push: ({ db }) => db?.push() ?? Promise.reject(invalidInput('There is no model to push')),
  readPage,
  openItem,
  createItem,
  editItem,
  deleteItem,
  runPattern,
};

export async function call(workspace: Workspace, name: string, request: IncomingMessage): Promise<object> {
  if (!Object.hasOwn(CALLS, name)) throw invalidInput(`The console has no call "${name}"`);
  if (!(Number(request.headers['content-length']) <= MAX_BODY_MEGABYTES * 1024 * 1024))
    throw invalidInput(`A request must state its length, and hold ${MAX_BODY_MEGABYTES} MB at most`);
  return CALLS[name as keyof Calls](workspace, (await json(request)) as never);
}

export async function replyTo<Output>(work: () => Promise<Output>, reword = withoutFlags): Promise<Reply<Output>> {
  try {
    return { output: await work() };
  } catch (thrown) {
    const error = thrown instanceof RowProblem ? invalidInput(thrown.message) : (thrown as Error);
    return {
      failure: { code: error instanceof KeyweaveError ? error.code : error.name, message: reword(error.message) },
    };
  }
}
