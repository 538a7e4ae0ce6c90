import { compile } from '@keyweave/codegen/compile';
import { type TableSpec, tableSpecs } from '@keyweave/codegen/infra/table-spec';
import { defineTable, type TableModel, type TableOptions } from 'keyweave';
import * as z from 'zod';

export const ODD_TAG = ['"a" \\ ', '$', '{b} %{c}'].join('');

/** A table with every kind of index, a unique value and a TTL. */
export function shop(name: string, options: TableOptions = {}): TableModel {
  const indexes = { 'by-place': { pk: ['country', 'city'], sk: ['total', 'orderId'] } };
  const table = defineTable(name, { indexes, ...options });
  const prefix = name.replace(/\W/g, '').replace(/^./, (first) => first.toUpperCase());
  const text = z.string();
  table.entity(`${prefix}Order`, {
    schema: z.object({ customerId: text, orderId: text, country: text, city: text, total: z.number(), end: z.date() }),
    key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' },
    indexes: {
      byCity: { pk: 'CITY#{city}', sk: '{orderId}', project: ['total'] },
      byTotal: { local: true, sk: '{total}' },
      byPlace: { index: 'by-place' },
    },
    ttl: 'end',
  });
  table.entity(`${prefix}Customer`, {
    schema: z.object({ customerId: text, email: text }),
    key: { pk: 'CUSTOMER#{customerId}', sk: 'PROFILE' },
    unique: ['email'],
  });
  return table;
}

const scaled = { read: { min: 2, max: 20, target: 50 }, write: { min: 3, max: 30 } };
const kept = { tableClass: 'infrequent-access', deletionProtection: true, backups: { days: 7 } } as const;

/** Between them, every value of every setting. */
export const SETTINGS: Record<string, TableOptions> = {
  plain: {},
  capped: { billing: { maxRead: 100, maxWrite: 50 }, encryption: 'aws-managed', backups: true, stream: 'keys' },
  fixed: { billing: { read: 5, write: 6 }, backups: false, encryption: { kmsKey: 'alias/tables' }, stream: 'old' },
  scaled: {
    ...kept,
    billing: scaled,
    stream: 'new',
    encryption: { kmsKey: 'arn:aws:kms:us-east-1:111122223333:key/1234abcd-12ab-44cd-86ef-1234567890ab' },
    tags: { team: 'shop', 'cost center': 'a/b' },
  },
  global: { billing: { maxRead: 100, maxWrite: 50 }, replicas: ['us-east-1', 'eu-west-1'] },
  'global.kept': {
    ...kept,
    billing: { read: scaled.read, write: 6 },
    replicas: ['eu-west-1'],
    encryption: { kmsKey: 'mrk-1234abcd12ab34cd56ef1234567890ab' },
    tags: { team: 'shop' },
  },
};

export function specsOf(settings: Record<string, TableOptions>, prefix = ''): TableSpec[] {
  const model = Object.fromEntries(
    Object.entries(settings).map(([name, options], at) => [`t${at}`, shop(name, options)]),
  );
  return tableSpecs(compile(model, undefined, './model').tables, prefix);
}
