import { generate, loadConfig } from '@keyweave/codegen';
import type { Command } from 'commander';
import { shortPath } from '../output.ts';
import { missingPackages, scaffold } from '../starter/scaffold.ts';

export function define(command: Command): void {
  command.action(init);
}

async function init(): Promise<void> {
  const cwd = process.cwd();
  const { written, kept, mayGenerate } = scaffold(cwd);
  for (const file of kept) console.log(`Kept ${file}`);
  for (const file of written) console.log(`Wrote ${file}`);

  const missing = missingPackages(cwd);
  const next = missing.length > 0 ? [`npm install ${missing.join(' ')}`] : [];
  if (mayGenerate && missing.length === 0) {
    const { changed } = await generate(await loadConfig({ cwd }));
    for (const file of changed) console.log(`Wrote ${shortPath(file)}`);
  } else {
    next.push('npx keyweave generate');
  }
  if (written.includes('app.ts')) next.push('npx tsx app.ts');
  if (next.length > 0) console.log(['\nNext:', ...next].join('\n  '));
}
