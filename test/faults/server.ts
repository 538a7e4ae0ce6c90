import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { Supervised } from './supervised.ts';

export interface Answer {
  /** `refused` promises that nothing was written, and `unknown` does not. */
  readonly outcome: 'done' | 'refused' | 'unknown';
  /** The HTTP status, if there was a reply. */
  readonly status?: number;
  // biome-ignore lint/suspicious/noExplicitAny: the reply of any operation
  readonly body: any;
}

const STREAM_OPERATIONS = ['DescribeStream', 'GetShardIterator', 'GetRecords'];

/** A `keyweave serve` process. It is called without the SDK, whose retries would blur what each request was told. */
export class Server {
  readonly process: Supervised;
  /** What it printed last, each time that it ended while serving without being killed. */
  readonly crashes: string[] = [];
  readonly #agent = new Agent({ keepAlive: true });
  #url: string | undefined;

  constructor(bin: string, flags: string[]) {
    this.process = new Supervised(process.execPath, [bin, 'serve', '--port', '0', ...flags], { env: {} }, (child) => {
      child.stdout?.on('data', (line) => {
        if (!child.killed) this.#url ??= /http:\/\/127\.0\.0\.1:\d+/.exec(`${line}`)?.[0];
      });
      child.once('exit', () => {
        if (this.#url !== undefined && !child.killed) this.crashes.push(this.process.output);
        this.#url = undefined;
      });
    });
  }

  get isListening(): boolean {
    return this.#url !== undefined;
  }

  async kill(): Promise<void> {
    // Once it is free, the port may become another program's.
    this.#url = undefined;
    await this.process.kill();
  }

  async restart(): Promise<void> {
    await this.kill();
    this.process.start();
  }

  send(operation: string, input: object): Promise<Answer> {
    const url = this.#url;
    if (url === undefined) return Promise.resolve({ outcome: 'refused', body: {} });
    const service = STREAM_OPERATIONS.includes(operation) ? 'DynamoDBStreams' : 'DynamoDB';
    const headers = {
      'Content-Type': 'application/x-amz-json-1.0',
      'X-Amz-Target': `${service}_20120810.${operation}`,
    };
    return new Promise((resolve) => {
      const lost = (): void => resolve({ outcome: 'unknown', body: {} });
      request(url, { method: 'POST', headers, agent: this.#agent }, (response) => {
        const status = response.statusCode as number;
        const outcome = status === 200 ? 'done' : status === 500 ? 'unknown' : 'refused';
        text(response).then((body) => resolve({ outcome, status, body: JSON.parse(body) }), lost);
      })
        .on('error', lost)
        .end(JSON.stringify(input));
    });
  }
}
