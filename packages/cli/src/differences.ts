import type { Difference } from '@keyweave/core';

export function printDifferences(differences: readonly Difference[]): void {
  for (const { table, kind, summary, destroys } of differences)
    console.log(kind === 'conflict' ? summary : `${table}: ${summary}${destroys ? `. That destroys ${destroys}` : ''}`);
  if (differences.length === 0) console.log('The tables match the model');
}
