import { defineTable, stored } from 'keyweave';
import * as z from 'zod';

// The online shop from NoSQL Workbench's sample models, as its items are stored. Ids exist only inside keys, and
// amounts are text.
export const shop = defineTable('OnlineShop', {
  pk: 'PK',
  sk: 'SK',
  marker: 'EntityType',
  indexes: { GSI1: { pk: 'GSI1-PK', sk: 'GSI1-SK' }, GSI2: { pk: 'GSI2-PK', sk: 'GSI2-SK' } },
});

const id = z.string().min(1);
const date = z.iso.datetime({ local: true });
const amount = stored(
  z.number(),
  z.codec(z.string().regex(z.regexes.number), z.number(), { decode: Number, encode: String }),
);
const address = z.object({
  Country: z.string(),
  County: z.string(),
  City: z.string(),
  Street: z.string(),
  Number: z.string(),
  ZipCode: z.string(),
});

export const Customer = shop.entity('Customer', {
  schema: z.object({ customerId: id, email: z.email(), name: z.string() }),
  key: { pk: 'c#{customerId}', sk: 'c#{customerId}', raw: true },
  keyOnly: ['customerId'],
  storedAs: { email: 'Email', name: 'Name' },
  marker: { EntityType: 'customer' },
});

export const Product = shop.entity('Product', {
  schema: z.object({ productId: id, detail: z.object({ Name: z.string(), Description: z.string() }), price: amount }),
  key: { pk: 'p#{productId}', sk: 'p#{productId}', raw: true },
  keyOnly: ['productId'],
  storedAs: { detail: 'Detail', price: 'Price' },
  marker: { EntityType: 'product' },
});

export const Warehouse = shop.entity('Warehouse', {
  schema: z.object({ warehouseId: id, address }),
  key: { pk: 'w#{warehouseId}', sk: 'w#{warehouseId}', raw: true },
  keyOnly: ['warehouseId'],
  storedAs: { address: 'Address' },
  marker: { EntityType: 'warehouse' },
});

export const Stock = shop.entity('Stock', {
  schema: z.object({ productId: id, warehouseId: id, quantity: amount }),
  key: { pk: 'p#{productId}', sk: 'w#{warehouseId}', raw: true },
  indexes: { byWarehouse: { index: 'GSI2', pk: 'w#{warehouseId}', sk: 'p#{productId}', raw: true } },
  keyOnly: ['productId', 'warehouseId'],
  storedAs: { quantity: 'Quantity' },
  marker: { EntityType: 'warehouseItem' },
});

export const Order = shop.entity('Order', {
  schema: z.object({ orderId: id, customerId: id, date }),
  key: { pk: 'o#{orderId}', sk: 'c#{customerId}', raw: true },
  keyOnly: ['orderId', 'customerId'],
  storedAs: { date: 'Date' },
  marker: { EntityType: 'order' },
});

export const OrderItem = shop.entity('OrderItem', {
  schema: z.object({ orderId: id, productId: id, customerId: id, date, price: amount, quantity: amount }),
  key: { pk: 'o#{orderId}', sk: 'p#{productId}', raw: true },
  indexes: {
    byProduct: { index: 'GSI1', pk: 'p#{productId}', sk: '{date}', raw: true },
    byCustomer: { index: 'GSI2', pk: 'c#{customerId}', sk: '{date}', raw: true },
  },
  keyOnly: ['orderId', 'productId', 'customerId', 'date'],
  storedAs: { price: 'Price', quantity: 'Quantity' },
  marker: { EntityType: 'orderItem' },
});

export const Invoice = shop.entity('Invoice', {
  schema: z.object({
    orderId: id,
    invoiceId: id,
    customerId: id,
    date,
    amount,
    detail: z.object({ Payments: z.array(z.object({ Type: z.string(), Amount: z.number(), Data: z.string() })) }),
  }),
  key: { pk: 'o#{orderId}', sk: 'i#{invoiceId}', raw: true },
  indexes: {
    byId: { index: 'GSI1', pk: 'i#{invoiceId}', sk: 'i#{invoiceId}', raw: true },
    byCustomer: { index: 'GSI2', pk: 'c#{customerId}', sk: '{date}', raw: true },
  },
  keyOnly: ['orderId', 'invoiceId', 'customerId'],
  storedAs: { date: 'Date', amount: 'Amount', detail: 'Detail' },
  marker: { EntityType: 'invoice' },
});

export const Shipment = shop.entity('Shipment', {
  schema: z.object({ orderId: id, shipmentId: id, warehouseId: id, date, type: z.string(), address }),
  key: { pk: 'o#{orderId}', sk: 'sh#{shipmentId}', raw: true },
  indexes: {
    byShipment: { index: 'GSI1', pk: 'sh#{shipmentId}', sk: 'sh#{shipmentId}', raw: true },
    byWarehouse: { index: 'GSI2', pk: 'w#{warehouseId}', sk: 'sh#{shipmentId}', raw: true },
  },
  keyOnly: ['orderId', 'shipmentId', 'warehouseId'],
  storedAs: { date: 'Date', type: 'Type', address: 'Address' },
  marker: { EntityType: 'shipment' },
});

export const ShipmentItem = shop.entity('ShipmentItem', {
  schema: z.object({ orderId: id, shipmentItemId: id, shipmentId: id, productId: id, quantity: amount }),
  key: { pk: 'o#{orderId}', sk: 'shp#{shipmentItemId}', raw: true },
  indexes: { byShipment: { index: 'GSI1', pk: 'sh#{shipmentId}', sk: 'p#{productId}', raw: true } },
  keyOnly: ['orderId', 'shipmentItemId', 'shipmentId', 'productId'],
  storedAs: { quantity: 'Quantity' },
  marker: { EntityType: 'shipmentItem' },
});

export const OrderDetails = shop.collection('OrderDetails', [Order, OrderItem, Invoice, Shipment, ShipmentItem]);
export const ShipmentDetails = shop.collection('ShipmentDetails', [Shipment, ShipmentItem], { index: 'byShipment' });
export const CustomerActivity = shop.collection('CustomerActivity', [Invoice, OrderItem], { index: 'byCustomer' });
