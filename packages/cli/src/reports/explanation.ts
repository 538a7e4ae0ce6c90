import type { PatternReport, TableReport, WriteReport } from '@keyweave/codegen/explain/explain';
import { cellText, markdownTable, markdownText, type Rows, textTable } from './table.ts';

function exampleText({ example }: PatternReport): string {
  return Object.values(example).join(' / ');
}

function writeRows({ entities }: TableReport): Rows {
  const cost = ({ units, requests }: WriteReport): string => `${units}${requests > 1 ? ' + a read' : ''}`;
  return [
    ['Entity', 'Typical bytes', 'Write units: create', 'put', 'delete', 'Amplification', 'Updates that read first'],
    ...entities.map(({ name, bytes, writes, amplification, updatesThatRead }) => [
      name,
      bytes,
      cost(writes.create),
      cost(writes.put),
      cost(writes.delete),
      `${cellText(amplification)}x`,
      updatesThatRead.join(', ') || 'none',
    ]),
  ];
}

export function explanationText(tables: readonly TableReport[]): string {
  const sections = tables.flatMap((table) => [
    `Table ${table.name}`,
    ...table.patterns.map((pattern) =>
      [
        `${pattern.name}: ${pattern.index ?? 'the table'}, ${pattern.requests} ${pattern.requests === 1 ? 'request' : 'requests'}`,
        `  key      ${pattern.keyCondition}`,
        `  example  ${exampleText(pattern)}`,
        ...(pattern.sparse ? [`  only if  ${pattern.sparse}`] : []),
      ]
        .map(cellText)
        .join('\n'),
    ),
    textTable(writeRows(table)),
    ...table.advice.map(({ subject, text }) => cellText(`Advice on ${subject}: ${text}`)),
  ]);
  return sections.join('\n\n');
}

/** Which entities each access pattern reads, and through which index. */
function diagram({ patterns, entities }: TableReport): string {
  const indexes = [...new Set(patterns.map((pattern) => pattern.index))];
  // Entity, pattern and index names hold no character that Mermaid would read as syntax.
  const groups = indexes.flatMap((index, number) => [
    `  subgraph index${number}["${index ?? 'table'}"]`,
    ...patterns.flatMap((pattern, position) =>
      pattern.index === index ? `    pattern${position}["${pattern.name}"]` : [],
    ),
    '  end',
  ]);
  const arrows = patterns.flatMap((pattern, position) =>
    pattern.entities.map((name) => `  entity${name} --> pattern${position}`),
  );
  return [
    '```mermaid',
    'flowchart LR',
    ...entities.map(({ name }) => `  entity${name}(["${name}"])`),
    ...groups,
    ...arrows,
    '```',
  ].join('\n');
}

export function explanationMarkdown(tables: readonly TableReport[]): string {
  const sections = tables.flatMap((table) => [
    `# Table ${markdownText(table.name)}`,
    diagram(table),
    '## Access patterns',
    markdownTable([
      ['Pattern', 'Index', 'Key condition', 'Example keys', 'Only if', 'Requests'],
      ...table.patterns.map((pattern) => [
        pattern.name,
        pattern.index ?? 'table',
        pattern.keyCondition,
        exampleText(pattern),
        pattern.sparse ?? '',
        pattern.requests,
      ]),
    ]),
    '## Writes',
    markdownTable(writeRows(table)),
    ...(table.advice.length > 0
      ? [
          '## Advice',
          table.advice.map(({ subject, text }) => `- **${markdownText(subject)}.** ${markdownText(text)}`).join('\n'),
        ]
      : []),
  ]);
  return sections.join('\n\n');
}
