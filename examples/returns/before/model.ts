import { defineTable } from 'keyweave';
import { orderOptions } from '../order.js';

export const returns = defineTable('returns');

export const Order = returns.entity('Order', orderOptions);
