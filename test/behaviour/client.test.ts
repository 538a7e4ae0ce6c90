import { describeEachEngine } from '../support/engines.ts';
import { batchCases } from './batches.ts';
import { fieldCases } from './fields.ts';
import { guardCases } from './guards.ts';
import { keyCases } from './keys.ts';
import { lostReplyCases } from './lost-replies.ts';
import { randomCases } from './random/property.ts';
import { readCases } from './reads.ts';
import { requestCases } from './requests.ts';
import { ruleCases } from './rules.ts';
import { tableCases } from './tables.ts';
import { writeCases } from './writes.ts';

// One test file, so that each engine starts once.
describeEachEngine('a generated client', (target) => {
  describe('keys', () => keyCases(target));
  describe('fields', () => fieldCases(target));
  describe('writes', () => writeCases(target));
  describe('rules of the schema', () => ruleCases(target));
  describe('reads', () => readCases(target));
  describe('versions, unique values, expiry and transactions', () => guardCases(target));
  describe('batches', () => batchCases(target));
  describe('several tables', () => tableCases(target));
  describe('request counts', () => requestCases(target));
  describe('lost replies', () => lostReplyCases(target));
  describe('any model', () => randomCases(target));
});
