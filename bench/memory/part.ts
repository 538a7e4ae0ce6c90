import { runCompiled } from '../processes.ts';
import { figure, table } from '../report.ts';
import { inScope } from '../scope.ts';

const COUNTS = [100_000, 1_000_000];

/** The peak resident memory of a client that streams items through the AWS SDK, into a server and back. */
export function run(): Promise<string> {
  return inScope(async ({ newDatabase, serve }) => {
    const server = await serve(await newDatabase());
    const rows: string[][] = [];
    for (const count of COUNTS) rows.push([`${figure(count)} items`, ...(await peaks(server.url, count)).map(figure)]);
    return table(['Peak memory, MB', 'Before', 'After `putMany`', 'After `for await`'], rows);
  });
}

function peaks(url: string, count: number): Promise<number[]> {
  return runCompiled('bench/memory/stream-items.ts', [url, `${count}`]);
}
