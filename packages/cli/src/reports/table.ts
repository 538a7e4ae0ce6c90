export type Rows = readonly (readonly (string | number)[])[];

const NUMBER = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });

export function cellText(cell: string | number): string {
  return typeof cell === 'number'
    ? NUMBER.format(cell)
    : cell.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
}

/** Columns for a terminal. The first row is the heading. */
export function textTable(rows: Rows): string {
  const texts = rows.map((row) => row.map(cellText));
  const widths = (texts[0] ?? []).map((_, column) => Math.max(...texts.map((row) => row[column]?.length ?? 0)));
  const isNumeric = (column: number): boolean =>
    rows.slice(1).every((row) => typeof row[column] === 'number' || /^[\d,.]+$/.test(String(row[column])));
  return texts
    .map((row) =>
      row
        .map((text, column) => text[isNumeric(column) ? 'padStart' : 'padEnd'](widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function markdownText(text: string): string {
  return cellText(text).replace(/[\\`*_[\]<>|&~$]/g, '\\$&');
}

export function markdownTable([heading = [], ...rows]: Rows): string {
  const line = (cells: readonly (string | number)[]): string =>
    `| ${cells.map((cell) => markdownText(cellText(cell))).join(' | ')} |`;
  return [line(heading), line(heading.map(() => '---')), ...rows.map(line)].join('\n');
}
