import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { generate, loadConfig, type Project } from '@keyweave/codegen';
import { inferModel } from '@keyweave/codegen/pull/infer-model';
import type { TableSample } from '@keyweave/codegen/pull/sample';
import { DEFAULT_SAMPLE_ITEMS, sampleTable } from '@keyweave/codegen/pull/sample-table';
import { refuseExisting, writeModel } from '@keyweave/codegen/pull/write-model';
import { readWorkbench } from '@keyweave/codegen/workbench/read-workbench';
import type { Engine } from '@keyweave/core';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addDataOptions, type DataFlags, openProjectStore } from '../data-command.ts';
import { shortPath } from '../output.ts';
import { loadProject } from '../project.ts';
import { guessesText } from '../reports/guesses.ts';
import { missingPackages, scaffold } from '../starter/scaffold.ts';

interface Flags extends Omit<DataFlags, 'table'> {
  from?: string;
  table?: string[];
  sample?: number;
  aws?: true;
  out?: string;
}

const STORES = ['database', 'data', 'memory'];

export function define(command: Command): void {
  command
    .addOption(new Option('--from <file>', 'read a NoSQL Workbench model').conflicts([...STORES, 'aws', 'sample']))
    .option('--table <names...>', "the tables (default: the only live one, or all of the file's)")
    .option('--sample <items>', `how many items to read from a table (default: ${DEFAULT_SAMPLE_ITEMS})`, parseCount)
    .addOption(new Option('--aws', "read DynamoDB, with the AWS SDK's usual settings").conflicts(STORES))
    .option('--out <file>', "the file to write; - is standard output (default: the project's model)");
  addDataOptions(command).action(pull);
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number of 1 or more.');
  return Number(text);
}

async function openSource(project: Project, flags: Flags): Promise<Engine> {
  if (!flags.aws) return openProjectStore(project, flags);
  const { aws } = await import('@keyweave/core/aws/index');
  return aws(flags.region === undefined ? {} : { region: flags.region });
}

async function samplesOf(project: Project, flags: Flags): Promise<TableSample[]> {
  if (flags.from !== undefined) return readWorkbench(flags.from, flags.table);
  const engine = await openSource(project, flags);
  try {
    console.error(`Reading ${engine.target ?? "the config file's engine"}`);
    const samples: TableSample[] = [];
    for (const table of new Set(flags.table ?? [undefined]))
      samples.push(await sampleTable(engine, { table, items: flags.sample, tablePrefix: project.tablePrefix }));
    return samples;
  } finally {
    await engine.close();
  }
}

async function pull(flags: Flags): Promise<void> {
  const project = await loadProject(flags);
  const file = flags.out === undefined ? project.model : resolve(flags.out);
  if (flags.out !== '-') refuseExisting(file);
  const { source, tables } = inferModel(await samplesOf(project, flags));
  if (flags.out === '-') {
    console.error(flags.json ? JSON.stringify({ tables }) : tables.map(guessesText).join('\n'));
    process.stdout.write(source);
    return;
  }
  const isOwnModel = file === project.model;
  const written = isOwnModel && !project.configFile ? scaffold(process.cwd(), { starter: false }).written : [];
  await writeModel(file, source);
  written.push(shortPath(file));
  const missing = missingPackages(process.cwd());
  const mayGenerate = isOwnModel && missing.length === 0 && ![project.out, project.lockFile].some(existsSync);
  if (mayGenerate) {
    // A new package.json changes how the client imports the model.
    const { changed } = await generate(await loadConfig({ cwd: process.cwd(), configPath: flags.config }));
    written.push(...changed.map(shortPath));
  }
  if (flags.json) return console.log(JSON.stringify({ tables, written }, undefined, 2));

  const next = [
    !isOwnModel && `export what ${shortPath(file)} declares from ${shortPath(project.model)}`,
    missing.length > 0 && `npm install ${missing.join(' ')}`,
    !mayGenerate && 'npx keyweave generate',
    ...(flags.from === undefined
      ? [
          !!(flags.aws ?? flags.database ?? flags.data) && 'name this store as `engine` in keyweave.config.ts',
          'npx keyweave migrate --verify',
          'npx keyweave push',
        ]
      : ['npx keyweave push', `npx keyweave import ${flags.from}`]),
  ];
  for (const table of tables) console.log(guessesText(table));
  for (const name of written) console.log(`Wrote ${name}`);
  console.log(['\nNext:', ...next.filter(Boolean)].join('\n  '));
}
