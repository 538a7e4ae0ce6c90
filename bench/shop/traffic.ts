import assert from 'node:assert/strict';
import workload from '../../examples/shop/workload.ts';
import { inParallel } from '../in-parallel.ts';
import type { Customer, Line, Order, Shop } from './shop.ts';

export const CALLERS = 32;
const CUSTOMERS = 100;
const ORDERS_EACH = 15;
const LINES_EACH = 3;
const PAGE = 50;
const OLD_ORDERS = CUSTOMERS * ORDERS_EACH;
/** Comparing costs more than most calls, so under load it is done for one call in so many. */
const CHECK_EVERY = 101;

const customerOf = (n: number): Customer => ({
  customerId: `c${n}`,
  email: `c${n}@example.com`,
  name: `Customer ${n}`,
});

/** New orders go to new customers, so that what is read stays the same. */
const orderOf = (n: number, status: Order['status']): Order => ({
  customerId: `c${Math.floor(n / ORDERS_EACH)}`,
  orderId: `o${1_000_000 + n}`,
  status,
  placedAt: new Date(Date.UTC(2027, 0) + n * 60_000),
  total: (n % 9973) / 4,
});

function lineOf(n: number): Line {
  const { customerId, orderId } = orderOf(Math.floor(n / LINES_EACH), 'open');
  return { customerId, orderId, position: 1 + (n % LINES_EACH), sku: `sku${n % 499}`, quantity: 1 + (n % 5) };
}

const shippedOrders = (first: number, length: number): Order[] =>
  Array.from({ length }, (_, n) => orderOf(first + n, 'shipped'));

/** Each call as often as the example's workload says. */
const MIX = workload.calls.flatMap(({ call, perSecond }) => new Array<string>(perSecond).fill(call));

/** One shop under the example's mix of calls. */
export class Traffic {
  readonly #shop: Shop;
  readonly #open: number[] = [];
  #calls = 0;
  #orders = OLD_ORDERS;
  #lines = OLD_ORDERS * LINES_EACH;

  constructor(shop: Shop) {
    this.#shop = shop;
  }

  async fill(): Promise<void> {
    await inParallel(CUSTOMERS, CALLERS, (n) => this.#shop.createCustomer(customerOf(n)));
    await inParallel(this.#orders, CALLERS, (n) => this.#shop.createOrder(orderOf(n, 'shipped')));
    await inParallel(this.#lines, CALLERS, (n) => this.#shop.createLine(lineOf(n)));
    // Enough open orders that there is always one to ship.
    await inParallel(4 * CALLERS, CALLERS, () => this.#call('Order.create', 0, true));
    for (const call of MIX) await this.#call(call, this.#calls++ % CUSTOMERS, true);
  }

  async callsPerSecond(milliseconds: number): Promise<number> {
    const [started, before] = [performance.now(), this.#calls];
    await inParallel(CALLERS, CALLERS, async () => {
      while (performance.now() - started < milliseconds) {
        const n = this.#calls++;
        await this.#call(MIX[(n * 61) % MIX.length] as string, (n * 7_919) % CUSTOMERS, n % CHECK_EVERY === 0);
      }
    });
    return ((this.#calls - before) * 1000) / (performance.now() - started);
  }

  async #call(call: string, customer: number, isChecked: boolean): Promise<void> {
    const [answer, expected] = this.#start(call, customer);
    const actual = await answer;
    if (isChecked) assert.deepEqual(actual, expected());
    else assert.ok(actual);
  }

  #start(call: string, customer: number): [answer: Promise<unknown>, expected: () => unknown] {
    const shop = this.#shop;
    switch (call) {
      case 'Customer.get':
        return [shop.getCustomer(`c${customer}`), () => customerOf(customer)];
      case 'Customer.byEmail':
        return [shop.customerByEmail(`c${customer}@example.com`), () => customerOf(customer)];
      case 'Account':
        return [
          shop.account(`c${customer}`),
          () => ({ Customer: [customerOf(customer)], Order: shippedOrders(customer * ORDERS_EACH, ORDERS_EACH) }),
        ];
      case 'Order.byStatus':
        return [shop.oldestShipped(PAGE), () => shippedOrders(0, PAGE)];
      case 'Order.create': {
        const n = this.#orders++;
        return [shop.createOrder(orderOf(n, 'open')).finally(() => this.#open.push(n)), () => orderOf(n, 'open')];
      }
      case 'Line.create': {
        const n = this.#lines++;
        return [shop.createLine(lineOf(n)), () => lineOf(n)];
      }
      case 'Order.update': {
        const shipped = orderOf(this.#open.shift() as number, 'shipped');
        return [shop.ship(shipped.customerId, shipped.orderId), () => shipped];
      }
      default:
        throw new Error(`The benchmark lacks the call ${call}.`);
    }
  }
}
