import { readFileSync } from 'node:fs';
import type { Item } from 'keyweave';

const texts = (values: Record<string, string>): Item =>
  Object.fromEntries(Object.entries(values).map(([name, S]) => [name, { S }]));
const row = (EntityType: string, PK: string, SK: string, rest: Record<string, string> = {}): Item =>
  texts({ PK, SK, EntityType, ...rest });
const gsi = (number: 1 | 2, pk: string, sk: string): Record<string, string> => ({
  [`GSI${number}-PK`]: pk,
  [`GSI${number}-SK`]: sk,
});

const date = '2027-05-02T09:30:00';
const Address = {
  M: texts({ Country: 'Norway', County: 'Troms', City: 'Tromsø', Street: 'Kaigata', Number: '4', ZipCode: '9008' }),
};
const Payments = { L: [{ M: { ...texts({ Type: 'Card', Data: 'ending 0000' }), Amount: { N: '70' } } }] };

const OWN_ITEMS: Item[] = [
  row('customer', 'c#1', 'c#1', { Email: 'c1@example.com', Name: 'First customer' }),
  { ...row('product', 'p#7', 'p#7', { Price: '35' }), Detail: { M: texts({ Name: 'Kettle', Description: 'Steel' }) } },
  { ...row('warehouse', 'w#3', 'w#3'), Address },
  row('warehouseItem', 'p#7', 'w#3', { Quantity: '12', ...gsi(2, 'w#3', 'p#7') }),
  row('order', 'o#20', 'c#1', { Date: date }),
  row('orderItem', 'o#20', 'p#7', { Price: '35', Quantity: '2', ...gsi(1, 'p#7', date), ...gsi(2, 'c#1', date) }),
  {
    ...row('invoice', 'o#20', 'i#5', { Amount: '70', Date: date, ...gsi(1, 'i#5', 'i#5'), ...gsi(2, 'c#1', date) }),
    Detail: { M: { Payments } },
  },
  {
    ...row('shipment', 'o#20', 'sh#8', {
      Type: 'Post',
      Date: date,
      ...gsi(1, 'sh#8', 'sh#8'),
      ...gsi(2, 'w#3', 'sh#8'),
    }),
    Address,
  },
  row('shipmentItem', 'o#20', 'shp#9', { Quantity: '2', ...gsi(1, 'sh#8', 'p#7') }),
];

/** The items in a NoSQL Workbench file of this model, or without one, a few in the same layout. */
export function existingItems(path: string | undefined): Item[] {
  if (path === undefined) return OWN_ITEMS;
  const items: Item[] | undefined = JSON.parse(readFileSync(path, 'utf8')).DataModel?.[0]?.TableData;
  if (!items?.length) throw new Error(`${path} is not a NoSQL Workbench model whose first table has items`);
  return items;
}
