// npx tsx examples/online-shop/main.ts [AnOnlineShop_14.json]
import assert from 'node:assert/strict';
import { postgres } from 'keyweave/postgres';
import { createDb, tables } from './db.gen.js';
import { existingItems } from './items.js';

// The table as another program left it.
const engine = postgres({ memory: true });
const items = existingItems(process.argv[2]);
await engine.send('CreateTable', tables.OnlineShop);
for (const Item of items) await engine.send('PutItem', { TableName: 'OnlineShop', Item });

const db = createDb(engine);
const { steps } = await db.push();
const described = items.filter((item) => db.parse(item));
console.log(
  `The model reads ${described.length} of ${items.length} items. Push: ${steps.join('; ') || 'no item changed'}`,
);
assert.equal(described.length, items.length);

function show(title: string, result: unknown): void {
  console.log(`\n${title}`);
  console.dir(result, { depth: 1, breakLength: 200 });
}

const [order] = await db.Order.scan().all();
assert(order, 'The table has no order');
const { orderId, customerId } = order;
const { OrderItem, Invoice, Shipment } = await db.OrderDetails({ orderId }).all();
const [[line], [invoice], [shipment]] = [OrderItem, Invoice, Shipment];
assert(line && invoice && shipment, 'The order has not been invoiced and shipped');
const { productId } = line;
const { shipmentId, warehouseId } = shipment;
const day = order.date.slice(0, 10);
const [morning, night] = [{ date: `${day}T00:00:00` }, { date: `${day}T23:59:59` }];

show('The customer', await db.Customer.get({ customerId }));
show('A product', await db.Product.get({ productId }));
show('A warehouse', await db.Warehouse.get({ warehouseId }));
show("The order's products", OrderItem);
show("A product's stock in every warehouse", await db.Stock.query({ productId }).all());
show("A warehouse's stock", await db.Stock.byWarehouse({ warehouseId }).all());
show("A warehouse's shipments", await db.Shipment.byWarehouse({ warehouseId }).all());
show(`A product's orders on ${day}`, await db.OrderItem.byProduct({ productId }).between(morning, night).all());
show("An invoice's payments", (await db.Invoice.byId({ invoiceId: invoice.invoiceId }).first())?.detail.Payments);
show('What a shipment holds', (await db.ShipmentDetails({ shipmentId }).all()).ShipmentItem);
const activity = await db.CustomerActivity({ customerId }).between(morning, night).all();
show(`The customer's invoices and products on ${day}`, [...activity.Invoice, ...activity.OrderItem]);

// The date exists only in two index keys, and both follow it.
await db.OrderItem.update({ orderId, productId }, { set: { ...night, quantity: 3 } });
const Key = { PK: { S: `o#${orderId}` }, SK: { S: `p#${productId}` } };
show(
  'A changed line, as the other program sees it',
  (await engine.send('GetItem', { TableName: 'OnlineShop', Key })).Item,
);

await db.close();
