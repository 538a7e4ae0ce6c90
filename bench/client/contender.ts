import type { DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';

export interface Order {
  customerId: string;
  orderId: string;
  status: 'open' | 'shipped';
  placedAt: string;
  total: number;
  currency: string;
  quantity: number;
  gift: boolean;
  note: string;
  warehouse: string;
  tags: string[];
  address: { street: string; city: string; zip: string };
}

export type OrderKey = Pick<Order, 'customerId' | 'orderId'>;

/** The same four calls in each library's own words. Each validates what it writes, and returns whole orders. */
export interface Calls {
  put(order: Order): Promise<unknown>;
  get(key: OrderKey): Promise<unknown>;
  update(key: OrderKey, changes: Pick<Order, 'note' | 'quantity'>): Promise<unknown>;
  query(customerId: string): Promise<unknown>;
}

/** Answers an operation at once, with a parsed reply in DynamoDB's wire JSON. */
export type CannedReply = (operation: string) => Record<string, unknown>;

export interface Contender {
  /** Creates its table, and returns calls that go through the AWS SDK. */
  throughSdk(config: DynamoDBClientConfig): Promise<Calls>;
  /** Calls that go as far as the wire form of the request, and back from that of the reply. */
  alone(reply: CannedReply): Calls;
}

export function orderNumber(number: number): Order {
  return {
    customerId: 'c1042',
    orderId: `o${String(number).padStart(5, '0')}`,
    status: 'open',
    placedAt: new Date(Date.UTC(2026, 4, 1, 0, number)).toISOString(),
    total: 142.25 + number,
    currency: 'EUR',
    quantity: 3,
    gift: false,
    note: 'Leave it with the neighbour',
    warehouse: 'north',
    tags: ['priority', 'fragile'],
    address: { street: '12 Mill Lane', city: 'Leeds', zip: 'LS1 4AB' },
  };
}
