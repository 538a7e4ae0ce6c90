import type { KeyOutline, PatternOutline, TableOutline } from '@keyweave/core/model/outline';
import { type KeyTemplate, type PatternIr, templateSource } from '../model/ir.ts';
import type { PlannedTable } from '../plan/plan-table.ts';

/** What an item needs to be in a pattern's index, if anything. */
export function sparseness({ when, needs }: PatternIr): string | undefined {
  const conditions = [
    ...Object.entries(when).map(([field, values]) => `${field} is ${values.join(' or ')}`),
    ...needs.map((field) => `${field} is set`),
  ];
  return conditions.join(' and ') || undefined;
}

function keysOf(templates: readonly KeyTemplate[], attributes: readonly string[]): KeyOutline[] {
  return templates.map((template, position) => ({
    attribute: attributes[position] as string,
    template: templateSource(template) + (template.open ? '…' : ''),
    fields: template.fields.map(({ field }) => field.name),
  }));
}

function tableOutline(table: PlannedTable): TableOutline {
  const describe = (name: string, pattern: PatternIr, members: readonly PatternIr[]): PatternOutline => {
    const index = table.indexOf(members[0] as PatternIr);
    return {
      name,
      entities: members.map(({ entity }) => entity),
      isCollection: table.collections.some((collection) => collection.name === name),
      index: index.name,
      partition: keysOf(pattern.partition, index.partition),
      sort: keysOf(pattern.sort, index.sort),
      shards: pattern.shards,
      sparse: sparseness(pattern),
    };
  };
  const own = table.entities.flatMap(({ name, key, patterns }) =>
    [key, ...patterns].map((pattern) => describe(`${name}.${pattern.name ?? 'query'}`, pattern, [pattern])),
  );
  const shared = table.collections.map(({ name, common, patterns }) => describe(name, common, patterns));
  return { name: table.name, patterns: [...own, ...shared] };
}

export function outline(tables: readonly PlannedTable[]): TableOutline[] {
  return tables.map(tableOutline);
}
