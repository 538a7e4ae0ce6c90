import { hash } from 'node:crypto';
import pg from 'pg';

/** SQL that each connection prepares once. */
export interface Statement {
  readonly name: string;
  readonly text: string;
}

/** A statement and its parameters. A string is sent as text, and a Buffer in the binary format. */
export type Call = readonly [statement: Statement, ...parameters: (string | Buffer)[]];

/** Columns as PostgreSQL prints them. No type parser runs, so those on a user's own pool change nothing. */
export type Columns = readonly (string | null)[];

/** A named statement stays prepared in its session. An unnamed one is parsed anew, and needs nothing of the session. */
export type Preparing = 'named' | 'unnamed';

export interface CallResult {
  readonly rows: Columns[];
  readonly tag: string;
}

export function statement(text: string): Statement {
  return { name: `keyweave_${hash('sha256', text).slice(0, 16)}`, text };
}

const preparedByClient = new WeakMap<pg.ClientBase, Set<Statement>>();

function send(
  connection: pg.Connection,
  calls: readonly Call[],
  preparing: Preparing,
  prepared: ReadonlySet<Statement>,
): Set<Statement> {
  const added = new Set<Statement>();
  connection.stream.cork();
  for (const [sql, ...values] of calls) {
    const name = preparing === 'named' ? sql.name : '';
    if (preparing === 'unnamed') {
      connection.parse({ name, text: sql.text, types: [] }, true);
    } else if (!prepared.has(sql) && !added.has(sql)) {
      // A round trip that failed half way may have left the name taken.
      connection.close({ type: 'S', name }, true);
      connection.parse({ name, text: sql.text, types: [] }, true);
      added.add(sql);
    }
    connection.bind({ statement: name, values }, true);
    connection.execute({}, true);
  }
  connection.sync();
  connection.stream.uncork();
  return added;
}

/**
 * Runs the calls in order, with one write to the socket and one reply. After an error PostgreSQL skips the rest.
 * This uses pg's interface for custom queries, which unlike its `pipeline` option also works on a user's own pool.
 */
export function roundTrip(client: pg.ClientBase, calls: readonly Call[], preparing: Preparing): Promise<CallResult[]> {
  const prepared = preparedByClient.get(client) ?? new Set();
  preparedByClient.set(client, prepared);
  return new Promise((resolve, reject) => {
    const results: CallResult[] = [];
    let rows: Columns[] = [];
    let added: Iterable<Statement> = [];
    const query = new pg.Query('', (error) => {
      if (error) return reject(error);
      for (const sql of added) prepared.add(sql);
      resolve(results);
    });
    client.query(
      Object.assign(query, {
        submit(connection: pg.Connection): void {
          added = send(connection, calls, preparing, prepared);
        },
        handleDataRow(message: { fields: Columns }): void {
          rows.push(message.fields);
        },
        handleCommandComplete(message: { text: string }): void {
          results.push({ rows, tag: message.text });
          rows = [];
        },
      }),
    );
  });
}

/** The rows of the call at `position`, which counts from the end when negative. */
export function rowsAt(results: readonly CallResult[], position: number): Columns[] {
  return (results.at(position) as CallResult).rows;
}
