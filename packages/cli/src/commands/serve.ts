import { serve } from '@keyweave/engine-postgres';
import { type Command, InvalidArgumentError } from 'commander';
import { interruption } from '../signals.ts';
import { addStoreOptions, openStore, type StoreFlags } from '../store.ts';

interface Flags extends StoreFlags {
  port: number;
  host: string;
}

export function define(command: Command): void {
  command
    .option('--port <number>', 'the port to listen on; 0 picks a free one', parsePort, 8000)
    .option('--host <address>', 'the address to listen on', parseHost, '127.0.0.1');
  addStoreOptions(command).action(serveUntilInterrupted);
}

async function serveUntilInterrupted({ host, port, ...store }: Flags): Promise<void> {
  const interrupted = interruption();
  const engine = openStore(store);
  try {
    // An engine connects on first use. A database that cannot be opened should stop us now, not fail each request.
    await engine.send('ListTables', { Limit: 1 });
    const server = await serve(engine, { host, port });
    console.log(`Serving ${engine.target} at ${server.url}`);
    await interrupted;
    await server.close();
  } finally {
    await engine.close();
  }
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is from 0 to 65535.');
  return Number(text);
}

// Node takes an empty host, as from an unset shell variable, to mean every interface.
function parseHost(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('The address is empty.');
  return text;
}
