import assert from 'node:assert/strict';
import type { Engine } from 'keyweave';
import { postgres } from 'keyweave/postgres';
import type { Page } from 'playwright-core';
import { launchBrowser, openTab } from '../../test/console/browser.ts';
import { startServer } from '../processes.ts';
import { figure, median, ratio, table } from '../report.ts';
import { inScope } from '../scope.ts';

const SIZES = [1000, 1_000_000];
const ROUNDS = 7;
const NEXT_PAGES = 4;
const BATCH = 25;
const WRITERS = 40;

async function fill(engine: Engine, size: number): Promise<void> {
  const TableName = `items-${size}`;
  await engine.send('CreateTable', {
    TableName,
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    BillingMode: 'PAY_PER_REQUEST',
  });
  let made = 0;
  const put = (): object => ({
    PutRequest: { Item: { id: { S: `item-${made}` }, rank: { N: `${made++}` }, note: { S: 'n'.repeat(60) } } },
  });
  const write = async (): Promise<void> => {
    while (made < size) {
      const RequestItems = { [TableName]: Array.from({ length: BATCH }, put) };
      assert.deepEqual((await engine.send('BatchWriteItem', { RequestItems })).UnprocessedItems ?? {}, {});
    }
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
}

/** Runs in the page. Gives the milliseconds until each page's rows were there, and those that its request took. */
const TIMING_SCRIPT = `window.timings = (async () => {
  const shown = (number) => new Promise((resolve) => {
    const watch = new MutationObserver(() => {
      if (!document.querySelector('.pager')?.textContent.startsWith('Page ' + number + ' · 25 items')) return;
      watch.disconnect();
      resolve(performance.now());
    });
    watch.observe(document, { subtree: true, childList: true, characterData: true });
  });
  const pages = [await shown(1)];
  while (pages.length <= ${NEXT_PAGES}) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const start = performance.now();
    document.querySelector('.pager button:last-child').click();
    pages.push((await shown(pages.length + 1)) - start);
  }
  const requests = performance.getEntriesByName(location.origin + '/api/readPage').map((entry) => entry.duration);
  return { pages, requests };
})()`;

interface Timings {
  pages: number[];
  requests: number[];
}

async function timePages(page: Page): Promise<string[][]> {
  await page.addInitScript(TIMING_SCRIPT);
  const samples = SIZES.map((): Timings[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [position, size] of SIZES.entries()) {
      await page.goto(new URL(`/tables/items-${size}/items`, page.url()).href);
      samples[position]?.push(await page.evaluate('timings'));
    }
  }
  const row = (label: string, pick: (timings: Timings) => number[]): string[] => {
    const [small = 0, large = 0] = samples.map((rounds) => median(rounds.flatMap(pick)));
    return [label, figure(small), figure(large), ratio(large / small)];
  };
  return [
    row('First page, from an empty tab', ({ pages }) => pages.slice(0, 1)),
    row('Its request alone', ({ requests }) => requests.slice(0, 1)),
    row('Next page, from the click', ({ pages }) => pages.slice(1)),
    row('Its request alone', ({ requests }) => requests.slice(1)),
  ];
}

/** How long the console takes to show a page of a small table and of a large one, in a real browser. */
export function run(): Promise<string> {
  return inScope(async ({ newDatabase, closing, defer }) => {
    const url = await newDatabase();
    const engine = closing(postgres({ url }));
    const command = ['dist/bin.js', 'console', '--no-open', '--port=0'];
    const running = await startServer(command, { KEYWEAVE_DATABASE_URL: url });
    defer(running.stop);
    for (const size of SIZES) await fill(engine, size);
    const browser = closing(await launchBrowser());
    const { page } = await openTab(browser, running.url);
    await page.getByRole('heading', { name: 'Tables' }).waitFor();
    return table(['Milliseconds', ...SIZES.map((size) => `${figure(size)} items`), 'ratio'], await timePages(page));
  });
}
