import type { Customer, Line, Order } from '../../examples/shop/db.gen.ts';

export type { Customer, Line, Order };

/** The calls of examples/shop/workload.ts, as each contender makes them. */
export interface Shop {
  getCustomer(customerId: string): Promise<Customer | undefined>;
  customerByEmail(email: string): Promise<Customer | undefined>;
  account(customerId: string): Promise<{ Customer: Customer[]; Order: Order[] }>;
  oldestShipped(limit: number): Promise<Order[]>;
  createCustomer(customer: Customer): Promise<unknown>;
  createOrder(order: Order): Promise<Order>;
  createLine(line: Line): Promise<Line>;
  ship(customerId: string, orderId: string): Promise<Order>;
  close(): unknown;
}

/** For the contenders that store a date as text. */
export function withDate(order: object): Order {
  return { ...order, placedAt: new Date((order as { placedAt: string }).placedAt) } as Order;
}
