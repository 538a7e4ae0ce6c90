import { readFileSync } from 'node:fs';

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** Three significant digits, which is more than the noise allows. */
export function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

export function ratio(value: number): string {
  return `**${value.toFixed(1)}x**`;
}

/** The last two cells of a row that the chart shows: a ratio, and the bound that it is meant to keep. */
export function againstTarget(value: number, bound: 'at least' | 'at most', target: number): [string, string] {
  return [`**${value.toFixed(value < 2 ? 2 : 1)}x**`, `${bound} ${target}x`];
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const rule = header.map((_, column) => (column === 0 ? '---' : '---:'));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function versionOf(dependency: string): string {
  return JSON.parse(readFileSync(new URL(`../node_modules/${dependency}/package.json`, import.meta.url), 'utf8'))
    .version;
}
