// What the manual says that the client does, on plain values in a Map. It imports nothing of Keyweave's.
import { keepsRule, sumOf } from './model.ts';

const isMissing = (value) => value === undefined || value === null;

/** Equal text for equal values, whatever the order of their properties or members. */
export function show(value) {
  if (Array.isArray(value)) return `[${value.map(show)}]`;
  if (value instanceof Set) return `Set${show([...value].sort())}`;
  if (value instanceof Date) return `Date(${value.getTime()})`;
  if (ArrayBuffer.isView(value)) return `Bytes(${value.join(' ')})`;
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return typeof value === 'bigint' ? `${value}n` : `${value}`;
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  return `{${names.sort().map((name) => `${name}:${show(value[name])}`)}}`;
}

function compare(a, b) {
  if (typeof a === 'string' || ArrayBuffer.isView(a)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : a > b ? 1 : 0;
}

export const compareBy = (names, a, b) => names.map((name) => compare(a[name], b[name])).find(Boolean) ?? 0;
export const only = (item, names) => Object.fromEntries(names.map((name) => [name, item[name]]));
export const keyFields = ({ key }) => [...key.partition, ...key.sort];
export const visible = (item) => item && { ...item, secret: undefined };

export const ORDERINGS = { gt: (n) => n > 0, gte: (n) => n >= 0, lt: (n) => n < 0, lte: (n) => n <= 0 };

export function meets(item, { operator, parts, path, operand }) {
  if (operator === 'and') return parts.every((part) => meets(item, part));
  if (operator === 'or') return parts.some((part) => meets(item, part));
  if (operator === 'not') return !meets(item, parts[0]);
  const value = path.split('.').reduce((parent, name) => parent?.[name], item);
  if (operator === 'exists') return value !== undefined;
  if (operator === 'equals') return show(value) === show(operand);
  if (operator === 'ne') return show(value) !== show(operand);
  if (operator === 'oneOf') return operand.map(show).includes(show(value));
  if (isMissing(value)) return false;
  if (operator === 'contains') return [...value].includes(operand);
  if (operator === 'size') return [...value].length === operand;
  return ORDERINGS[operator](compare(value, operand));
}

export function isIndexed({ partition, sort, when }, item) {
  return [...partition, ...sort].every((name) => !isMissing(item[name])) && (!when || when.state.includes(item.state));
}

export function isInRange(item, { given, bounds }) {
  return (
    compareBy(Object.keys(given), item, given) === 0 &&
    bounds.every(([method, bound]) => {
      const names = Object.keys(bound);
      if (method !== 'beginsWith') return ORDERINGS[method](compareBy(names, item, bound));
      const last = names.pop();
      return compareBy(names, item, bound) === 0 && item[last].startsWith(bound[last]);
    })
  );
}

/** The unique values that an item holds. */
export const claimsOf = (entity, item) => entity.unique.filter((names) => !names.some((name) => isMissing(item[name])));

function withDefaults({ fields }, input) {
  const defaults = Object.entries(fields).filter(([, { mode }]) => mode === 'default');
  return { ...Object.fromEntries(defaults.map(([name, { values }]) => [name, values[1]])), ...input };
}

function isValid(entity, item) {
  return (
    Object.entries(entity.fields).every(([name, { mode }]) => mode === 'optional' || item[name] !== undefined) &&
    !(item.stock < 0 || item.stock > 5 || item.list?.length > 4) &&
    (!entity.ruled || keepsRule(item))
  );
}

function changedValue(operator, old, operand) {
  switch (operator) {
    case 'set':
      return operand;
    case 'setIfAbsent':
      return old === undefined ? operand : old;
    case 'add':
      if (Array.isArray(operand)) return new Set([...(old ?? []), ...operand]);
      return Math.round(((old ?? 0) + operand) * 100) / 100 + 0;
    case 'delete':
      return old && new Set([...old].filter((member) => !operand.includes(member)));
    case 'append':
      return [...(old ?? []), ...operand];
    case 'prepend':
      return [...operand, ...(old ?? [])];
    case 'remove':
      return undefined;
  }
}

/** The item after the changes, or nothing if one of them has no place to go. */
function changed(before, changes) {
  const item = { ...before };
  for (const { operator, path, operand } of changes) {
    const [name, step] = path.split(/[.[\]]/);
    if (step === undefined) {
      item[name] = changedValue(operator, item[name], operand);
    } else if (isMissing(item[name]) || (name === 'list' && step >= item.list.length)) {
      if (operator !== 'remove') return undefined;
    } else {
      const value = changedValue(operator, item[name][step], operand);
      item[name] =
        name === 'list' ? item.list.toSpliced(step, 1, ...[value ?? []].flat()) : { ...item[name], [step]: value };
    }
  }
  return item;
}

/** An upsert's new item: whole values are given to the schema, and other changes work on its defaults. */
function created(entity, key, changes) {
  const isWhole = ({ operator, path }) => operator.startsWith('set') && Object.hasOwn(entity.fields, path);
  const start = withDefaults(entity, changed(key, changes.filter(isWhole)));
  const rest = changes.filter((change) => !isWhole(change));
  // Taking members out of a required set says that it is there.
  if (entity.fields.tags.mode === 'required' && rest.some(({ path }) => path === 'tags')) start.tags = new Set();
  return changed(start, rest);
}

export class Reference {
  constructor(
    public now,
    public rows = new Map(),
  ) {}

  copy() {
    return new Reference(this.now, new Map(this.rows));
  }

  id(entity, key) {
    return entity.name + show(only(key, keyFields(entity)));
  }

  get(entity, key) {
    const item = this.rows.get(this.id(entity, key))?.item;
    return item?.until <= this.now ? undefined : item;
  }

  items(entity) {
    return [...this.rows.values()].flatMap((row) => (row.entity === entity && this.get(entity, row.item)) || []);
  }

  /** Makes the writes together or not at all. Gives the items that they leave, or every code that could refuse them. */
  write(writes) {
    const outcomes = writes.map((write) => this.#outcome(write));
    const codes = outcomes.flatMap((outcome) => outcome.codes);
    const next = this.copy();
    for (const [n, { entity, key }] of writes.entries()) {
      const { item } = outcomes[n];
      if (item) next.rows.set(this.id(entity, key), { entity, item });
      else if (outcomes[n].codes.length === 0) next.rows.delete(this.id(entity, key));
    }
    for (const { entity } of writes) {
      const held = next.items(entity).flatMap((item) => claimsOf(entity, item).map((names) => show(only(item, names))));
      if (new Set(held).size < held.length) return { codes: [...codes, 'UniqueViolation'] };
    }
    if (codes.length > 0) return { codes };
    this.rows = next.rows;
    return { items: outcomes.map(({ item }) => item) };
  }

  #outcome({ verb, entity, key, input, changes, condition, version }) {
    const before = this.get(entity, key);
    const isGuarded = condition !== undefined || version !== undefined;
    const mustExist = ['update', 'check'].includes(verb) || version !== undefined || (verb === 'delete' && isGuarded);
    const codes = [];
    let item = input && withDefaults(entity, input);
    if (input && !isValid(entity, item)) return { codes: ['InvalidInput'] };
    if (mustExist && !before) return { codes: ['NotFound'] };
    if (verb === 'create' && before) return { codes: ['AlreadyExists'], item };
    if (version !== undefined && version !== before.version) return { codes: ['VersionConflict'] };
    if (condition && !meets(before ?? {}, condition)) codes.push('ConditionFailed');
    if (verb === 'check' || verb === 'delete') return { codes, item: verb === 'check' ? before : undefined };
    if (verb === 'put' && !('secret' in input) && before?.secret !== undefined) item.secret = before.secret;
    if (changes) item = before ? changed(before, changes) : created(entity, key, changes);
    if (!item || !isValid(entity, item))
      return { codes: before && codes.length > 0 ? codes : [...codes, 'InvalidInput'] };
    if (entity.versioned) item.version = (before?.version ?? 0) + 1;
    if (entity.timestamps) {
      Object.assign(item, { createdAt: before?.createdAt ?? new Date(this.now), updatedAt: new Date(this.now) });
    }
    if (entity.derived) item.sum = sumOf(item);
    return { codes, item };
  }
}
