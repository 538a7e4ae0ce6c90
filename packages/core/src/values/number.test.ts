import fc from 'fast-check';
import { addNumbers, canonicalNumber, compareNumbers, subtractNumbers } from './number.ts';
import { numberBytes } from './number-bytes.ts';

const RUNS = { seed: 38, numRuns: 1500 };
const SCALE = 170;

// The reference: a number as a bigint count of 1e-170.
function scaled(text) {
  const [mantissa, exponent = '0'] = text.split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  return BigInt(whole + fraction) * 10n ** BigInt(SCALE + Number(exponent) - fraction.length);
}

function isStorable(units) {
  const digits = (units < 0n ? -units : units).toString();
  const exponent = digits.length - 1 - SCALE;
  return units === 0n || (digits.replace(/0+$/, '').length <= 38 && exponent >= -130 && exponent <= 125);
}

const limit = 10n ** 38n - 1n;
const decimal = (digits, exponent) => fc.tuple(digits, exponent).map(([d, e]) => `${d}e${e}`);
const number = fc
  .oneof(
    fc.maxSafeInteger().map(String),
    decimal(fc.integer({ min: -1100, max: 1100 }), fc.integer({ min: -3, max: 3 })),
    decimal(fc.bigInt(-limit, limit), fc.integer({ min: -130, max: 88 })),
    decimal(fc.bigInt(limit - 200n, limit), fc.constantFrom(-20, 0, 88)),
  )
  .map(canonicalNumber);

describe('canonicalNumber', () => {
  test.each([
    ['+3', '3'],
    ['.5', '0.5'],
    ['-.5', '-0.5'],
    ['5.', '5'],
    ['007', '7'],
    ['1e+5', '100000'],
    ['2E3', '2000'],
    ['01.50', '1.5'],
    ['-0', '0'],
    ['-0.00e999999999999999999999', '0'],
    ['1E125', `1${'0'.repeat(125)}`],
    ['1E-130', `0.${'0'.repeat(129)}1`],
    [`${'9'.repeat(38)}000`, `${'9'.repeat(38)}000`],
  ])('%s is %s', (text, canonical) => expect(canonicalNumber(text)).toBe(canonical));

  test.each([
    ...['', ' 1', '1 ', '1\n', 'NaN', 'Infinity', '0x10', '1e', '.', '+-1', '1,5', '١'].map((text) => [
      text,
      'converted',
    ]),
    ['9'.repeat(39), '38 significant'],
    [`1.${'0'.repeat(37)}1`, '38 significant'],
    ['1E126', 'overflow'],
    ['-1e99999999999999999999', 'overflow'],
    ['1E-131', 'underflow'],
  ])('refuses %j', (text, cause) => {
    expect(() => canonicalNumber(text)).toThrow(
      expect.objectContaining({ name: 'ValidationException', message: expect.stringContaining(cause) }),
    );
  });

  test('keeps the value, and has one form for it', () => {
    const text = decimal(fc.bigInt(-limit, limit), fc.integer({ min: -130, max: 88 }));
    fc.assert(
      fc.property(text, (written) => {
        const canonical = canonicalNumber(written);
        expect(scaled(canonical)).toBe(scaled(written));
        expect(canonicalNumber(`${canonical}e0`)).toBe(canonical);
      }),
      RUNS,
    );
  });
});

describe('arithmetic', () => {
  test('is exact', () => {
    expect(subtractNumbers('100000000000000000000.00000001', '1')).toBe('99999999999999999999.00000001');
    expect(addNumbers('0.1', '0.2')).toBe('0.3');
    expect(addNumbers('9007199254740992', '1')).toBe('9007199254740993');
    expect(addNumbers('-1.5', '1.5')).toBe('0');
    expect(subtractNumbers('-0', '0')).toBe('0');
  });

  test('never rounds', () => {
    expect(() => addNumbers('1e50', '1')).toThrow('38 significant');
    expect(() => addNumbers('9e125', '9e125')).toThrow('overflow');
    expect(() => subtractNumbers('1.1e-130', '1e-130')).toThrow('underflow');
  });

  test.each([
    ['adds', addNumbers, 1n],
    ['subtracts', subtractNumbers, -1n],
  ])('%s as integers of any size do', (_, operation, sign) => {
    fc.assert(
      fc.property(number, number, (a, b) => {
        const exact = scaled(a) + sign * scaled(b);
        if (isStorable(exact)) expect(operation(a, b)).toBe(canonicalNumber(`${exact}e-${SCALE}`));
        else expect(() => operation(a, b)).toThrow(/38 significant|flow/);
      }),
      RUNS,
    );
  });
});

describe('order', () => {
  test('comparison and key bytes follow the value, whatever bytes come after', () => {
    const tail = fc.uint8Array({ maxLength: 2 });
    fc.assert(
      fc.property(number, number, tail, tail, (a, b, afterA, afterB) => {
        const order = Math.sign(Number(scaled(a) - scaled(b)));
        expect(compareNumbers(a, b)).toBe(order);
        const joined = Buffer.concat([numberBytes(a), afterA]).compare(Buffer.concat([numberBytes(b), afterB]));
        expect(joined).toBe(order || Buffer.compare(afterA, afterB));
      }),
      RUNS,
    );
  });

  test('the stored bytes stay as they are', () => {
    const numbers = ['-9e125', '-1.01', '-1', '-1e-130', '0', '1e-130', '1', '1.01', '9e125'];
    const hex = numbers.map((text) => numberBytes(text).toString('hex'));
    expect(hex.join(' ')).toBe('0100a4ff 017df4f4ff 017df4ff 01fff4ff 02 03000b00 03820b00 03820b0b00 03ff5b00');
  });
});
