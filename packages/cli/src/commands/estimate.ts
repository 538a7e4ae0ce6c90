import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { KeyweaveError } from '@keyweave/core';
import { type Calculation, calculate } from '@keyweave/core/capacity/calculator';
import type { CostOptions, Costs } from '@keyweave/core/capacity/cost';
import { PRICES, type Prices, pricesWith } from '@keyweave/core/capacity/prices';
import { invalidInput } from '@keyweave/core/errors';
import type { Estimate } from '@keyweave/core/estimate/estimate';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';
import { calculationText, estimateText, money } from '../reports/estimate.ts';

interface Flags extends ConfigFlags, Omit<Calculation, 'itemBytes'> {
  itemSize?: number;
  live?: true;
  prices?: string;
  showPrices?: true;
  budget?: number;
  json?: true;
}

const CALCULATOR_ONLY = [
  'reads',
  'writes',
  'consistency',
  'transactionalWrites',
  'items',
  'regions',
  'recovery',
] as const;

export function define(command: Command): void {
  command
    .argument('[workload]', 'the workload file (default: workload.ts)')
    .option('--live', 'sample item sizes and counts from the live tables')
    .addOption(
      new Option('--item-size <size>', 'price plain items of this size, such as 2.5KB, with no model')
        .argParser(parseSize)
        .conflicts(['live', 'config']),
    )
    .option('--reads <rate>', 'with --item-size: items read a second', parseAmount)
    .option('--writes <rate>', 'with --item-size: items written a second', parseAmount)
    .addOption(
      new Option('--consistency <kind>', 'with --item-size: of the reads').choices([
        'eventual',
        'strong',
        'transactional',
      ]),
    )
    .option('--transactional-writes', 'with --item-size: the writes are in transactions')
    .option('--items <count>', 'with --item-size: items stored', parseAmount)
    .option('--regions <count>', 'with --item-size: regions that hold the table', parseAmount)
    .option('--recovery', 'with --item-size: point-in-time recovery is on')
    .option('--peak <factor>', 'how many times the mean the busiest moment is (default: 1)', parseAmount)
    .option('--utilisation <share>', 'the share of provisioned capacity in use at the peak (default: 0.7)', parseAmount)
    .option('--backups-kept <count>', 'full on-demand backups kept', parseAmount)
    .option('--free-tier', "take off the account's free tier")
    .option('--prices <file>', 'a JSON file of prices to use in place of the built-in ones')
    .option('--show-prices', 'print the built-in prices, as such a file')
    .option('--budget <amount>', 'fail if a month costs more than this', parseAmount)
    .option('--json', 'print JSON')
    .addOption(configOption())
    .action(run);
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  if (flags.showPrices) return console.log(JSON.stringify(PRICES, undefined, 2));
  const prices = flags.prices === undefined ? PRICES : await readPrices(flags.prices);
  const print = <Report>(report: Report, text: (report: Report) => string): void =>
    console.log(flags.json ? JSON.stringify(report, undefined, 2) : text(report));
  let costs: Costs;
  if (flags.itemSize === undefined) {
    if (CALCULATOR_ONLY.some((flag) => flag in flags))
      throw invalidInput('Rates and counts come from the workload file. To give them as flags, add --item-size');
    const report = await estimateWorkload(resolve(file ?? 'workload.ts'), flags, prices);
    print(report, estimateText);
    costs = report.costs;
    if (flags.budget !== undefined && report.throttled.length > 0)
      throw new KeyweaveError(
        'OverBudget',
        'The declared capacity would throttle this workload, so its cost proves nothing',
      );
  } else {
    if (file !== undefined) throw invalidInput('Give a workload file or --item-size, not both');
    const report = calculate({ ...flags, itemBytes: flags.itemSize }, prices);
    print(report, calculationText);
    costs = report.costs;
  }
  if (flags.budget !== undefined && costs.declared.total > flags.budget) {
    throw new KeyweaveError(
      'OverBudget',
      `A month costs ${money(costs.declared.total)} ${costs.currency}, which is over the budget of ${money(flags.budget)}`,
    );
  }
}

/** The compiler and the engine take a while to load, and the calculator needs neither. */
async function estimateWorkload(file: string, flags: Flags, prices: Prices): Promise<Estimate> {
  const { estimateProject } = await import('@keyweave/codegen');
  const project = await loadProject(flags);
  const { peak, utilisation, backupsKept, freeTier } = flags;
  const options: CostOptions = Object.fromEntries(
    Object.entries({ peak, utilisation, backupsKept, freeTier }).filter(([, value]) => value !== undefined),
  );
  const engine = flags.live && (project.engine?.() ?? (await import('../store.ts')).openStore({}));
  try {
    return await estimateProject(project, file, { ...options, prices, engine });
  } finally {
    await engine?.close();
  }
}

async function readPrices(file: string): Promise<Prices> {
  const text = new TextDecoder().decode(await readFile(file));
  try {
    return pricesWith(JSON.parse(text));
  } catch (error) {
    throw invalidInput(`${file}: ${(error as Error).message}`, { cause: error });
  }
}

function parseAmount(text: string): number {
  if (!/^(\d[\d_]*\.?\d*|\.\d+)(e\d+)?$/i.test(text))
    throw new InvalidArgumentError('Give a number, 0 or more, with a point for decimals and no commas.');
  return Number(text.replaceAll('_', ''));
}

function parseSize(text: string): number {
  const [, number = text, unit = ''] = /^(.*?)\s*(b|bytes|k|kb|kib)$/i.exec(text) ?? [];
  return parseAmount(number) * (/^k/i.test(unit) ? 1024 : 1);
}
