import { readFile } from 'node:fs/promises';
import { KeyweaveError } from '@keyweave/core';
import { parseAccessKeys, type ServeOptions, serve, type TransferOptions } from '@keyweave/engine-postgres';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parsePort } from '../port.ts';
import { interruption } from '../signals.ts';
import { addStoreOptions, openStore, type StoreFlags } from '../store.ts';

interface Flags extends StoreFlags {
  port: number;
  host: string;
  keysFile?: string;
  tlsCert?: string;
  tlsKey?: string;
  logRequests?: true;
  transferDir?: string;
  transferS3?: string | true;
  metrics?: true;
}

export function define(command: Command): void {
  command
    .option('--port <number>', 'the port to listen on; 0 picks a free one', parsePort, 8000)
    .option('--host <address>', 'the address to listen on; any but loopback needs access keys', parseHost, '127.0.0.1')
    .option('--keys-file <file>', 'access keys, one id:secret:access a line (default: $KEYWEAVE_ACCESS_KEYS)')
    .option('--tls-cert <file>', 'serve HTTPS with this PEM certificate')
    .option('--tls-key <file>', "the certificate's PEM private key")
    .option('--metrics', 'with access keys too, let anyone read /metrics, which names the tables')
    .addOption(
      new Option('--transfer-dir <dir>', 'allow imports and exports, with the folders here as buckets').conflicts(
        'transferS3',
      ),
    )
    .option(
      '--transfer-s3 [url]',
      "allow them on S3, or on this compatible server, with this process's AWS credentials",
    )
    .option('--log-requests', 'log every request, not only failures and refused callers');
  addStoreOptions(command).action(serveUntilInterrupted);
}

async function serveUntilInterrupted(flags: Flags): Promise<void> {
  const { host, port, logRequests, metrics } = flags;
  const security = { ...(await keysOf(flags)), tls: tlsOf(flags) };
  const interrupted = interruption();
  const engine = openStore(flags, transfersOf(flags));
  try {
    // An engine connects on first use. A database that cannot be opened should stop us now, not fail each request.
    await engine.send('ListTables', { Limit: 1 });
    const server = await serve(engine, {
      host,
      port,
      ...security,
      logRequests,
      metrics,
      log: (entry) => console.error(JSON.stringify(entry)),
    });
    console.log(`Serving ${engine.target} at ${server.url}`);
    await interrupted;
    await server.close();
  } finally {
    await engine.close();
  }
}

async function keysOf({ keysFile }: Flags): Promise<Pick<ServeOptions, 'keys'>> {
  // The system's message repeats the path, which may be a secret that was given in its place.
  const unreadable = ({ code }: NodeJS.ErrnoException): never => {
    throw new KeyweaveError('InvalidConfig', `Cannot read the file that --keys-file names (${code}).`);
  };
  const text =
    keysFile === undefined ? process.env.KEYWEAVE_ACCESS_KEYS : await readFile(keysFile, 'utf8').catch(unreadable);
  return text === undefined ? {} : { keys: parseAccessKeys(text) };
}

function transfersOf({ transferDir: directory, transferS3: s3 }: Flags): TransferOptions {
  if (directory !== undefined) return { transfers: { directory } };
  // Servers other than AWS's seldom have a host name for each bucket.
  return s3 === undefined ? {} : { transfers: { s3: s3 === true ? {} : { endpoint: s3, forcePathStyle: true } } };
}

function tlsOf({ tlsCert: certFile, tlsKey: keyFile }: Flags): ServeOptions['tls'] {
  if (certFile !== undefined && keyFile !== undefined) return { certFile, keyFile };
  if (certFile === undefined && keyFile === undefined) return undefined;
  throw new KeyweaveError('InvalidConfig', 'Give both --tls-cert and --tls-key, or neither.');
}

// Node takes an empty host, as from an unset shell variable, to mean every interface.
function parseHost(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('The address is empty.');
  return text;
}
