import { applyUpdate, conditionPaths, matches, parseExpressions, project } from './index.ts';

const S = (text) => ({ S: text });
const N = (number) => ({ N: String(number) });
const list = (letters) => ({ L: [...letters].map(S) });
const repeat = (count, part, separator) => Array.from({ length: count }, (_, index) => part(index)).join(separator);

const VALUES = {
  ...{ ':x': S('x'), ':y': S('y'), ':ell': S('ell'), ':he': S('he'), ':0': N(0), ':1': N(1), ':2': N(2), ':5': N(5) },
  ...{ ':true': { BOOL: true }, ':list': list('x'), ':empty': list(''), ':map': { M: { k: N(1) } } },
  ...{ ':ab': { SS: ['b', 'a'] }, ':bc': { SS: ['b', 'c'] }, ':ns': { NS: ['1.0'] }, ':N': S('N'), ':k': S('k') },
  ...{ ':b01': { B: 'AAE=' }, ':b2': { B: 'Ag==' }, ':big': N('1e50'), ':wide': S('\uff5e') },
};
const NAMES = { '#dot': 'm.k', '#proto': '__proto__', '#ctor': 'constructor', '#s': 's', '#hash': '#s' };

function used(source, all, pattern) {
  const entries = (source.match(pattern) ?? []).filter((key) => key in all).map((key) => [key, all[key]]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function parse(member, source) {
  const request = {
    [member]: source,
    ExpressionAttributeNames: used(source, NAMES, /#\w+/g),
    ExpressionAttributeValues: used(source, VALUES, /:\w+/g),
  };
  return parseExpressions(request, [member]);
}

function refusal(cause) {
  return expect.objectContaining({ name: 'ValidationException', message: expect.stringContaining(cause) });
}

function deepFreeze(value) {
  for (const member of Object.values(value)) if (typeof member === 'object') deepFreeze(member);
  return Object.freeze(value);
}

const KEY = deepFreeze({ pk: S('1') });
const ITEM = deepFreeze({
  ...KEY,
  ...{ s: S('hello'), n: N(2), l: list('pqrs'), m: { M: { k: N(1) } }, ss: { SS: ['a', 'b'] }, ns: { NS: ['1', '2'] } },
  ...{ b: { B: 'AAEC' }, bs: { BS: ['Ag=='] }, nil: { NULL: true }, emoji: S('😀'), maps: { L: [{ M: { k: N(1) } }] } },
});

describe('conditions', () => {
  const holds = (source, item) => matches(parse('ConditionExpression', source).condition, item);

  test.each([
    ...[
      'n = :2',
      ':2 = n',
      'ss = :ab',
      'm = :map',
      'm.k = :1',
      'maps[0].k = m.k',
      'gone <> :1',
      'gone <> lost',
      's <> :1',
    ],
    ...['n < :5', 'n <= :2', 'n > :1', 'n >= :2', 's < :x', 'b > :b01', 'emoji > :wide', 'NOT gone < :1', '(n) = (:2)'],
    ...['n BETWEEN :2 AND :2', 'n between m.k and :5 and n = :2', 'n IN (:x, gone, :2)', 'begins_with(s, :he)'],
    ...['begins_with(b, :b01)', 'contains(s, :ell)', 'contains(ns, :1)', 'contains(maps, :map)', 'contains(bs, :b2)'],
    ...['contains(b, :b2)', 'size(s) = :5', 'size(ss) = :2', 'size(m) = :1', 'size(b) > :2', 'size(l) > size(ss)'],
    ...['attribute_type(n, :N)', 'attribute_exists(nil)', 'attribute_not_exists(l[4])', 'attribute_not_exists(s.k)'],
    ...['attribute_not_exists(#dot)', 'attribute_not_exists(#hash)', 'attribute_not_exists(m.#ctor)', 'NOT NOT n = :2'],
    ...['n = :2 OR n = :1 AND n = :0', 'NOT n = :2 OR n = :2', '((n = :1) OR (n = :2))', '\tn\n=\r\n:2 '],
  ])('%s holds', (source) => expect(holds(source, ITEM)).toBe(true));

  test.each([
    ...['gone = lost', 'gone IN (lost)', 's = :1', 'n <> :2', 'gone < :1', 's >= :1', 'l >= maps', 'n < :2', 'n > :2'],
    ...[
      'gone BETWEEN :0 AND :5',
      's BETWEEN :0 AND :5',
      'begins_with(n, :x)',
      'begins_with(b, :b2)',
      'contains(m, :k)',
    ],
    ...['contains(ss, :ab)', 'contains(n, :2)', 'contains(gone, :x)', 'size(gone) >= :0', 'size(n) >= :0'],
    ...['size(nil) >= :0', 'attribute_type(s, :N)', 'attribute_type(gone, :N)', 'attribute_exists(#proto)'],
    ...['attribute_exists(m[0])', 'attribute_exists(l.k)', '(n = :2 OR n = :1) AND n = :0', 'NOT n = :1 AND n = :1'],
  ])('%s does not hold', (source) => expect(holds(source, ITEM)).toBe(false));

  test('a missing item has no attributes', () => {
    expect(holds('attribute_not_exists(pk) AND pk <> :x', undefined)).toBe(true);
  });

  test.each([
    ['', 'Invalid ConditionExpression: The expression can not be empty;'],
    ['n =', 'Syntax error; token: "<EOF>", near: "="'],
    ['n = 1', 'Syntax error; token: "1", near: "= 1"'],
    ...[' ', 'n', '(n = :1', 'n = :1)', 'n == :1', '_n = :1', 'l[:1] = :1', 'l[-1] = :1', 'n IN ()', 'and = :1'].map(
      (source) => [source, 'Syntax error'],
    ),
    ['((n = :1))', 'redundant parentheses'],
    ['((n)) = :1', 'redundant parentheses'],
    ['m.Status = :1', 'reserved keyword: Status'],
    ['n = :nothing', 'attribute value: :nothing'],
    ['#nothing = :1', 'attribute name: #nothing'],
    ['Contains(s, :x)', 'Invalid function name'],
    ['contains(s)', 'number of operands: 1'],
    ['contains(s, #s)', 'must be distinct'],
    ['size(s)', 'not allowed to be used this way'],
    ['contains(s, :x) = :true', 'not allowed to be used this way'],
    ['if_not_exists(s, :x)', 'not allowed in a condition'],
    ['attribute_exists(:x)', 'requires a document path'],
    ['attribute_type(s, :x)', 'Invalid attribute type name found; type: x'],
    ['attribute_type(s, n)', 'from a value'],
    ['n < :true', 'operator or function: <, operand type: BOOL'],
    ['begins_with(s, :1)', 'operand type: N'],
    ['size(size(s)) = :1', 'operand type: N'],
    ['n BETWEEN :5 AND :2', 'upper bound to be greater'],
    ['n BETWEEN :1 AND :x', 'same data type'],
    ['l[99999999999] = :1', 'allowable range'],
  ])('%j is refused', (source, cause) => expect(() => parse('ConditionExpression', source)).toThrow(refusal(cause)));

  test.each([
    ['too many operands', 100, (count) => `n IN (${repeat(count, () => ':2', ',')})`],
    ['too many operators', 300, (count) => `${'NOT '.repeat(count - 1)}n <> :2`],
    ['too many operators', 150, (count) => repeat(count, () => 'n=:2', ' OR ')],
    ['too many operators', 299, (count) => `${'(NOT'.repeat(count)}(n=:1)${')'.repeat(count)}`],
    ['too many nesting levels', 32, (count) => `${repeat(count, () => 'a', '.')} <> :1`],
    ['maximum allowed size', 4096, (count) => 'n = :2'.padEnd(count)],
  ])('%s: the limit is %i', (cause, limit, write) => {
    expect(holds(write(limit), ITEM)).toBe(true);
    expect(() => holds(write(limit + 1), ITEM)).toThrow(refusal(cause));
  });

  test.each(['(', 'NOT ', '(NOT', 'size('])('nesting of %j is refused before it can exhaust the stack', (opening) => {
    const source = `${opening.repeat(4090 / opening.length)}n = :1`;
    expect(() => parse('ConditionExpression', source)).toThrow(refusal('Invalid ConditionExpression'));
  });

  test('the paths that a condition reads', () => {
    const { filter } = parse('FilterExpression', 'NOT (size(a) IN (b, :1) OR attribute_exists(c[1])) AND :1 < #s.d');
    expect(conditionPaths(filter)).toEqual([['a'], ['b'], ['c', 1], ['s', 'd']]);
  });
});

describe('updates', () => {
  const apply = (source, item) => applyUpdate(parse('UpdateExpression', source).update, item, KEY);

  test.each([
    ['SET s = :x, t = s', { s: S('x'), t: S('hello') }],
    ['SET s = n, n = s', { s: N(2), n: S('hello') }],
    ['remove s set t = s', { s: undefined, t: S('hello') }],
    ['REMOVE l[0], l[2]', { l: list('qs') }],
    ['REMOVE l[0] SET l[2] = :x', { l: list('qxs') }],
    ['SET l[9] = :y, l[7] = :x REMOVE l[8], l[3]', { l: list('pqrxy') }],
    ['SET l[5] = :y REMOVE l[4]', { l: list('pqrsy') }],
    ['REMOVE l[4], gone, m.gone DELETE lost :ab', {}],
    ['SET maps[0].j = :x REMOVE maps[0].k', { maps: { L: [{ M: { j: S('x') } }] } }],
    ['SET n = n - :5, t = (:1 + n), u = (n) + (n)', { n: N(-3), t: N(3), u: N(4) }],
    ['SET t = if_not_exists(gone, :0) + :1, s = if_not_exists(s, gone)', { t: N(1) }],
    [
      'SET l = list_append(:list, l), t = list_append(if_not_exists(t, :empty), :list)',
      { l: list('xpqrs'), t: list('x') },
    ],
    ['ADD n :5, t :1, m.k :1', { n: N(7), t: N(1), m: { M: { k: N(2) } } }],
    ['ADD ss :bc, ns :ns, t :ns', { ss: { SS: ['a', 'b', 'c'] }, t: { NS: ['1'] } }],
    ['DELETE ss :bc, ns :ns', { ss: { SS: ['a'] }, ns: { NS: ['2'] } }],
    ['DELETE ss :ab', { ss: undefined }],
    ['SET #dot = :x ADD #ctor :1', { 'm.k': S('x'), constructor: N(1) }],
  ])('%s', (source, changes) => {
    const expected = Object.entries({ ...ITEM, ...changes }).filter(([, value]) => value !== undefined);
    expect(new Map(Object.entries(apply(source, ITEM)))).toEqual(new Map(expected));
  });

  test('__proto__ is an attribute like any other', () => {
    const item = apply('SET #proto.#proto = :x', apply('SET #proto = :map', KEY));
    expect(JSON.stringify(item)).toBe('{"pk":{"S":"1"},"__proto__":{"M":{"k":{"N":"1"},"__proto__":{"S":"x"}}}}');
    expect(Object.keys(apply('REMOVE #proto', item))).toEqual(['pk']);
  });

  test('a missing item is created, unless the update only takes away', () => {
    expect(apply('SET a = pk REMOVE m.k', undefined)).toEqual({ ...KEY, a: S('1') });
    expect(apply('REMOVE m.k DELETE ss :ab', undefined)).toBeUndefined();
    expect(applyUpdate(undefined, undefined, KEY)).toEqual(KEY);
  });

  test.each([
    ['INVALID SYNTAX HERE', 'Invalid UpdateExpression: Syntax error; token: "INVALID", near: "INVALID SYNTAX"'],
    ...[
      'SET',
      'SET a = :1,',
      'SET a = :1 + :1 + :1',
      'ADD a b',
      'SET l = list_append(n + :1, l)',
      'SET a = (n + :1) + :1',
    ].map((source) => [source, 'Syntax error']),
    ['SET a = :1 REMOVE b SET c = :1', '"SET" section can only be used once'],
    [
      'SET s = :1, #s = :2',
      'overlap with each other; must remove or rewrite one of these paths; path one: [s], path two: [s]',
    ],
    ['SET a.b = :1 REMOVE a', 'overlap'],
    ['REMOVE a ADD a[0].b :1', 'path one: [a], path two: [a, [0], b]'],
    ['SET a.b = :1, a[0] = :1', 'conflict'],
    ['SET a = size(s)', 'not allowed in an update'],
    ['SET a = if_not_exists(:1, :1)', 'requires a document path'],
    ['SET a = n + :x', 'operator or function: +, operand type: S'],
    ['SET a = list_append(list_append(l, l), l)', 'not allowed to be used this way'],
    ['SET a = list_append(l, :ab)', 'operand type: SS'],
    ['ADD l :list', 'operator: ADD, operand type: LIST'],
    ['DELETE ns :1', 'operator: DELETE, operand type: NUMBER'],
    [`SET ${repeat(301, (index) => `a${index}=n+n`, ',')}`, 'too many operators'],
  ])('%s is refused before the item is read', (source, cause) => {
    expect(() => parse('UpdateExpression', source)).toThrow(refusal(cause));
  });

  test.each([
    ...['SET gone.k = :1', 'SET s.k = :1', 'SET m[0] = :1', 'SET l[9].k = :1', 'REMOVE gone.k', 'ADD gone.k :1'].map(
      (source) => [source, 'invalid for update'],
    ),
    ...['SET a = gone', 'SET a = gone + :1', 'SET a = list_append(gone, l)'].map((source) => [
      source,
      'does not exist',
    ]),
    ...['SET a = s + :1', 'SET a = list_append(s, l)', 'ADD s :1', 'ADD ns :ab', 'DELETE l :ab'].map((source) => [
      source,
      'incorrect data type',
    ]),
    ['ADD n :big', '38 significant'],
  ])('%s is refused on this item', (source, cause) => expect(() => apply(source, ITEM)).toThrow(refusal(cause)));

  test('a value may not be moved below level 32', () => {
    const item = { ...ITEM, deep: Array.from({ length: 31 }).reduce((inner) => ({ L: [inner] }), S('leaf')) };
    expect(apply('SET a = deep', item).a).toEqual(item.deep);
    expect(() => apply('SET m.a = deep', item)).toThrow(refusal('Nesting Levels'));
  });

  test('copying a large attribute many times stops at the item limit', () => {
    const item = { l: list('x'.repeat(100_000)) };
    const doubled = (depth) =>
      depth === 0 ? 'l' : `if_not_exists(x,list_append(${doubled(depth - 1)},${doubled(depth - 1)}))`;
    expect(() => apply(`SET a = ${doubled(7)}`, item)).toThrow(refusal('maximum allowed size'));
    expect(() => apply(`SET ${repeat(500, (index) => `a${index}=l`, ',')}`, item)).toThrow(
      refusal('maximum allowed size'),
    );
  });
});

describe('projections', () => {
  test.each([
    ['s, gone, #ctor', { s: S('hello') }],
    ['l[3], l[10], l[1]', { l: list('qs') }],
    ['m.k, m.gone, maps[0].k', { m: ITEM.m, maps: ITEM.maps }],
    ['m.gone, l[9], s.k, n[0], maps[0].gone', {}],
  ])('%s', (source, expected) => {
    expect(project(ITEM, parse('ProjectionExpression', source).projection)).toStrictEqual(expected);
  });

  test.each([
    ['!!! INVALID !!!', 'Invalid ProjectionExpression: Syntax error; token: "!", near: "!!"'],
    ['a, a', 'overlap'],
    ['a[0], a.b', 'conflict'],
    ['pk, name', 'reserved keyword'],
  ])('%s is refused', (source, cause) => expect(() => parse('ProjectionExpression', source)).toThrow(refusal(cause)));
});

describe('key conditions', () => {
  test('become one test for each attribute, with the attribute on the left', () => {
    const source = '(:x = a AND (:1 < b)) AND c BETWEEN :1 AND :2 AND begins_with(#dot, :he)';
    expect(parse('KeyConditionExpression', source).keyCondition).toEqual([
      { attribute: 'a', operator: '=', value: S('x') },
      { attribute: 'b', operator: '>', value: N(1) },
      { attribute: 'c', operator: 'BETWEEN', value: N(1), upper: N(2) },
      { attribute: 'm.k', operator: 'begins_with', value: S('he') },
    ]);
  });

  test.each([
    ['a = :1 OR b = :1', 'KeyConditionExpression: OR'],
    ['NOT a = :1', 'KeyConditionExpression: NOT'],
    ['a <> :1', 'KeyConditionExpression: <>'],
    ['a IN (:1)', 'KeyConditionExpression: IN'],
    ['contains(a, :x)', 'KeyConditionExpression: contains'],
    ['a > :1 AND a < :5', 'one condition per key'],
    ['a.b = :1', 'nested attributes'],
    ['size(a) = :1', 'nested operations'],
    ['a = b', 'Multiple attribute names'],
    [':1 = :2', 'No key attribute'],
    ['begins_with(:x, a)', 'as its first operand'],
  ])('%s is refused', (source, cause) => expect(() => parse('KeyConditionExpression', source)).toThrow(refusal(cause)));
});

describe('placeholders', () => {
  const read = (request) => parseExpressions(request, ['UpdateExpression', 'ConditionExpression']);
  const request = (names, values) => ({
    UpdateExpression: 'SET #a = :v',
    ExpressionAttributeNames: names,
    ExpressionAttributeValues: values,
  });

  test('a repeated expression takes each request’s own names and values, and is checked again', () => {
    expect(read(request({ '#a': 'one' }, { ':v': N('1.0') })).update).toEqual([
      { kind: 'SET', path: ['one'], term: { kind: 'value', value: N(1) } },
    ]);
    expect(read(request({ '#a': 'two' }, { ':v': N(2) })).update[0].path).toEqual(['two']);
    expect(() => read(request({ '#a': 'two' }))).toThrow(refusal('not defined'));
  });

  test('are shared by a request’s expressions', () => {
    const { condition } = read({
      ...request({ '#a': 'a' }, { ':v': N(1), ':w': N(2) }),
      ConditionExpression: '#a = :w',
    });
    expect(matches(condition, { a: N(2) })).toBe(true);
  });

  test.each([
    ['ExpressionAttributeNames unused in expressions: keys: {#b}', request({ '#a': 'a', '#b': 'b' }, { ':v': N(1) })],
    ['ExpressionAttributeValues unused in expressions: keys: {:w}', request({ '#a': 'a' }, { ':v': N(1), ':w': N(1) })],
    ['ExpressionAttributeNames must not be empty', request({}, { ':v': N(1) })],
    ['invalid key: Syntax error; key: "v"', request({ '#a': 'a' }, { v: N(1) })],
    ['key is too long', request({ ['#'.padEnd(256, 'a')]: 'a' })],
    ['Empty attribute name for key #a', request({ '#a': '' })],
    ['contains duplicates. for key :v', request({ '#a': 'a' }, { ':v': { NS: ['1', '1'] } })],
    ['exceeds 2 MB', request({ '#a': 'a' }, { ':v': S('x'.repeat(2 ** 21)) })],
    ['ExpressionAttributeNames can only be specified', { ExpressionAttributeNames: { '#a': 'a' } }],
    ['UpdateExpression and ConditionExpression are null', { ExpressionAttributeValues: { ':v': N(1) } }],
  ])('%s', (cause, input) => expect(() => read(input)).toThrow(refusal(cause)));

  test.each([{ UpdateExpression: 1 }, request([]), request({ '#a': 1 })])('%j is malformed', (input) => {
    expect(() => read(input)).toThrow(expect.objectContaining({ name: 'SerializationException' }));
  });

  test('null members, and those of other operations, are ignored', () => {
    const parsed = read({ ConditionExpression: null, ExpressionAttributeNames: null, FilterExpression: '!' });
    expect(Object.values(parsed).filter(Boolean)).toEqual([]);
  });
});
