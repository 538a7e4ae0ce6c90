// Random operations as plain data, and the same as calls on a client.
import { and, contains, exists, gt, gte, lt, lte, ne, not, oneOf, or, size } from 'keyweave';
import { isIndexed, keyFields, ORDERINGS, only } from './reference.ts';

const valueFor = (dice, { mode, values }) => (mode === 'nullable' && dice.oneIn(4) ? null : dice.pick(values));
const soon = (dice, { now }) => new Date(now + 1 + dice.below(3));

export function randomKey(dice, reference, entity) {
  const existing = reference.items(entity);
  const names = keyFields(entity);
  if (existing.length > 0 && dice.oneIn(2)) return only(dice.pick(existing), names);
  return Object.fromEntries(names.map((name) => [name, dice.pick(entity.fields[name].values)]));
}

function randomItem(dice, reference, entity, key) {
  const item = entity.expires && dice.oneIn(2) ? { until: soon(dice, reference) } : {};
  for (const [name, field] of Object.entries(entity.fields)) {
    if (['required', 'nullable'].includes(field.mode) || !dice.oneIn(3)) item[name] = valueFor(dice, field);
  }
  return { ...item, ...key };
}

export function randomCondition(dice, entity, names = Object.keys(entity.fields), depth = 0) {
  if (depth < 2 && dice.oneIn(3)) {
    const operator = dice.pick(['and', 'or', 'not']);
    const count = operator === 'not' ? 1 : dice.below(4);
    return { operator, parts: dice.times(count, count, () => randomCondition(dice, entity, names, depth + 1)) };
  }
  const path = dice.pick(names.filter((name) => Object.hasOwn(entity.fields, name)));
  const field = entity.fields[path];
  const test = (operator, operand, at = path) => ({ operator, path: at, operand });
  if (path === 'secret' || dice.oneIn(8)) return test('exists');
  if (path === 'box') return dice.pick([test('gt', 1, 'box.x'), test('ne', 'p', 'box.y')]);
  if (path === 'tally') return dice.pick([test('gt', 1, 'tally.k'), test('equals', valueFor(dice, field))]);
  if (path === 'either') return test('equals', valueFor(dice, field));
  if (path === 'list') return dice.pick([test('contains', 2), test('size', 1)]);
  if (path === 'tags')
    return dice.pick([test('contains', 'q'), test('size', 0), test('equals', valueFor(dice, field))]);
  if (field.type !== 'boolean' && dice.oneIn(2))
    return test(dice.pick(Object.keys(ORDERINGS)), dice.pick(field.values));
  // dynalite's IN never matches false.
  const operator = dice.pick(['equals', 'ne', field.type === 'boolean' ? 'equals' : 'oneOf']);
  return test(operator, operator === 'oneOf' ? dice.some(field.values, 0, 3) : valueFor(dice, field));
}

const OPERATORS = { and, contains, exists, gt, gte, lt, lte, ne, not, oneOf, or, size };

export function conditionFor({ operator, parts, path, operand }) {
  if (parts) return OPERATORS[operator](...parts.map(conditionFor));
  return { [path]: operator === 'equals' ? operand : OPERATORS[operator](operand) };
}

const OWN_CHANGES = {
  stock: [
    ['add', 'stock', 1],
    ['add', 'stock', -2],
  ],
  price: [
    ['add', 'price', 0.1],
    ['add', 'price', -0.3],
  ],
  secret: [['add', 'secret', 0.2]],
  tags: [
    ['add', 'tags', ['q', 'r']],
    ['add', 'tags', []],
    ['delete', 'tags', ['p']],
  ],
  list: [
    ['append', 'list', [7, 8]],
    ['prepend', 'list', [9]],
    ['remove', 'list[0]'],
    ['add', 'list[1]', 1],
  ],
  tally: [
    ['add', 'tally.k', 1],
    ['setIfAbsent', 'tally.j', 4],
    ['remove', 'tally.k'],
  ],
  box: [
    ['add', 'box.x', 1],
    ['set', 'box.y', 'q'],
    ['setIfAbsent', 'box.y', 'r'],
    ['remove', 'box.y'],
  ],
};

function randomChanges(dice, reference, entity, verb) {
  const names = Object.keys(entity.fields).filter((name) => !keyFields(entity).includes(name));
  const changes = dice.some(names, 0, 3).map((name) => {
    const field = entity.fields[name];
    const removal = field.mode === 'optional' ? [['remove', name]] : [];
    const value = valueFor(dice, field);
    return dice.pick([['set', name, value], ['setIfAbsent', name, value], ...removal, ...(OWN_CHANGES[name] ?? [])]);
  });
  if (entity.expires && dice.oneIn(3))
    changes.push(
      dice.pick([
        ['set', 'until', soon(dice, reference)],
        ['remove', 'until'],
      ]),
    );
  // Most upserts bring enough to create an item.
  for (const name of verb === 'upsert' && !dice.oneIn(4) ? names : []) {
    const isChanged = changes.some(([, path]) => path.split(/[.[]/)[0] === name);
    if (!isChanged) changes.push(['setIfAbsent', name, valueFor(dice, entity.fields[name])]);
  }
  return changes.map(([operator, path, operand]) => ({ operator, path, operand }));
}

export const VERBS = ['create', 'put', 'put', 'update', 'update', 'update', 'upsert', 'upsert', 'delete'];

export function randomWrite(
  dice,
  reference,
  entity,
  { verbs = VERBS, key = randomKey(dice, reference, entity), guarded = true } = {},
) {
  const verb = dice.pick(verbs);
  const write = { verb, entity, key };
  if (verb === 'create' || verb === 'put') write.input = randomItem(dice, reference, entity, key);
  if (verb === 'update' || verb === 'upsert') write.changes = randomChanges(dice, reference, entity, verb);
  if (guarded && dice.oneIn(4)) write.condition = randomCondition(dice, entity);
  else if (guarded && entity.versioned && verb !== 'create' && dice.oneIn(3))
    write.version = (reference.get(entity, key)?.version ?? 1) + dice.pick([0, 0, 1]);
  return write;
}

/** Makes the write on a client, or describes it to a transaction. */
export function send(client, { verb, entity, key, input, changes = [], condition, version }, options = {}) {
  for (const { operator, path, operand } of changes) {
    options[operator] =
      operator === 'remove' ? [...(options.remove ?? []), path] : { ...options[operator], [path]: operand };
  }
  if (condition) options.if = conditionFor(condition);
  if (version !== undefined) options.if = { version };
  return client[entity.name][verb](input ?? key, options);
}

/** Leading key fields and bounds on the next ones, mostly near items that exist. */
export function randomRange(dice, reference, entity, pattern) {
  const indexed = reference.items(entity).filter((item) => isIndexed(pattern, item));
  const value = (name, item) => {
    if (item && !dice.oneIn(8)) return item[name];
    return dice.pick(entity.fields[name]?.values ?? (name === 'sum' ? ['1/0', '3'] : [new Date(reference.now)]));
  };
  const near = (names) => {
    const item = indexed.length > 0 ? dice.pick(indexed) : undefined;
    return Object.fromEntries(names.map((name) => [name, value(name, item)]));
  };
  const count = dice.oneIn(2) ? 0 : dice.below(pattern.sort.length + 1);
  const given = near([...pattern.partition, ...pattern.sort.slice(0, count)]);
  const open = pattern.sort.slice(count);
  if (open.length === 0) return { given, bounds: [] };
  const bound = () => near(open.slice(0, pattern.index ? 1 : 1 + dice.below(open.length)));
  const prefix = bound();
  const [last, text] = Object.entries(prefix).at(-1);
  if (typeof text === 'string' && entity.fields[last]?.type !== 'decimal' && dice.oneIn(3)) {
    return { given, bounds: [['beginsWith', { ...prefix, [last]: [...text].slice(0, dice.below(3)).join('') }]] };
  }
  const sides = dice.some(
    [
      ['gt', 'gte'],
      ['lt', 'lte'],
    ],
    0,
    2,
  );
  return { given, bounds: sides.map((methods) => [dice.pick(methods), bound()]) };
}

export const bounded = (query, { bounds }) => bounds.reduce((so, [method, bound]) => so[method](bound), query);
