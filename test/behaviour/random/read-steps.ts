import { pagesOf } from '../harness.ts';
import { sorted } from './audit.ts';
import { bounded, conditionFor, randomCondition, randomKey, randomRange } from './operations.ts';
import { compareBy, isIndexed, isInRange, keyFields, meets, only, show, visible } from './reference.ts';

export async function getStep({ dice, db, reference, entity, note }) {
  const keys = dice.times(1, 4, () => randomKey(dice, reference, entity));
  note('get', keys);
  const items = keys.map((key) => reference.get(entity, key));
  expect(show(await db[entity.name].getMany(keys, { consistent: true }))).toBe(show(items.map(visible)));
  const select = dice.some(Object.keys(entity.fields), 1, 4);
  const view = db.with({ coalesce: dice.oneIn(2) }).tenant(keys[0].t);
  const selected = await view[entity.name].get(keys[0], { consistent: true, select });
  expect(show(selected)).toBe(show(items[0] && only(items[0], select)));
}

/** The other ways to read by key: with a relation, and at one moment across entities. */
export async function lookupStep({ dice, db, target, reference, model, entity, note }) {
  const keys = dice.times(1, 4, () => randomKey(dice, reference, entity));
  note('lookup', keys);
  if (model.related) {
    const withPeer = (item) => item && { ...visible(item), peer: visible(reference.get(model.related, item)) };
    const found = await db[entity.name].getMany(keys, { consistent: true, include: ['peer'] });
    expect(show(found)).toBe(show(keys.map((key) => withPeer(reference.get(entity, key)))));
  }
  if (!target.supports('transactions')) return;
  const asked = model.entities.map((each) => [each, each === entity ? keys : [randomKey(dice, reference, each)]]);
  const byEntity = (answer) => Object.fromEntries(asked.map(([each, keys]) => [each.name, keys.map(answer(each))]));
  const found = await db.transactGet(byEntity(() => (key) => key));
  expect(show(found)).toBe(show(byEntity((each) => (key) => visible(reference.get(each, key)))));
}

export async function scanStep({ dice, db, reference, entity, note }) {
  const condition = randomCondition(dice, entity);
  const tenant = dice.oneIn(2) ? dice.pick(entity.fields.t.values) : undefined;
  note('scan', { condition, tenant });
  const scan = (tenant ? db.tenant(tenant) : db)[entity.name].scan().consistent().where(conditionFor(condition));
  const matches = reference.items(entity).filter((item) => meets(item, condition) && (!tenant || item.t === tenant));
  const pages = await pagesOf(scan, { limit: 1 + dice.below(3) });
  for (const rows of [await scan.parallel(2 + dice.below(3)).all(), pages.flatMap((page) => page.items)])
    expect(sorted(rows)).toEqual(sorted(matches.map(visible)));
}

function heldFields(entity, { partition, sort, when, project }) {
  if (!project) return undefined;
  const listed = project === 'keys' ? [] : project;
  return [...keyFields(entity), ...partition, ...sort, ...(when ? ['state'] : []), ...listed, 'until'];
}

function randomQuery({ dice, db, reference, entity, note }) {
  const n = dice.below(entity.patterns.length + 1);
  const pattern = entity.patterns[n] ?? entity.key;
  const held = heldFields(entity, pattern);
  const range = randomRange(dice, reference, entity, pattern);
  const condition = dice.oneIn(3) ? randomCondition(dice, entity, held) : undefined;
  const tenant = dice.oneIn(4) ? (range.given.t ?? dice.pick(entity.fields.t.values)) : undefined;
  const method = entity.patterns[n] ? `by${n}` : 'query';
  note(method, { range, condition, tenant });
  const query = bounded((tenant ? db.tenant(tenant) : db)[entity.name][method](range.given), range);
  const matches = reference
    .items(entity)
    .filter((item) => isIndexed(pattern, item) && isInRange(item, range))
    .filter((item) => (!condition || meets(item, condition)) && (!tenant || item.t === tenant));
  return { query: condition ? query.where(conditionFor(condition)) : query, pattern, held, matches };
}

/** Every way to end a query gives the rows that `all` gave, forwards and backwards. */
async function checkEndings({ dice, note }, query, rows, shards) {
  const options = { limit: 1 + dice.below(3), maxRequests: dice.oneIn(2) ? (shards ?? 1) : undefined };
  note('page', options);
  const pages = await pagesOf(query, options);
  expect(show(pages.flatMap((page) => page.items))).toBe(show(rows));
  if (!options.maxRequests)
    expect(pages.slice(0, -1).filter((page) => page.items.length !== options.limit)).toEqual([]);
  let page = pages.at(-1);
  const backwards = [...page.items];
  for (let turns = 0; page.previous && turns < 500; turns++) {
    page = await query.page({ ...options, cursor: page.previous });
    backwards.unshift(...page.items);
  }
  expect(show(backwards)).toBe(show(rows));
  expect(show([await query.count(), await query.first()])).toBe(show([rows.length, rows[0]]));
}

export async function queryStep(step) {
  const { dice, entity, note } = step;
  const { query: plain, pattern, held, matches } = randomQuery(step);
  const [desc, hydrate] = [dice.oneIn(2), dice.oneIn(2)];
  note('all', { desc, hydrate });
  const whole = hydrate ? plain.hydrate() : plain;
  const query = desc ? whole.desc() : whole;
  const rows = await query.all();
  expect(sorted(rows)).toEqual(sorted(matches.map((item) => (held && !hydrate ? only(item, held) : visible(item)))));
  const inOrder = rows.toSorted((a, b) => compareBy(pattern.sort, a, b) * (desc ? -1 : 1));
  expect(show(rows)).toBe(show(inOrder));
  const select = dice.oneIn(3) && dice.some(keyFields(entity), 1, 2);
  const expected = select ? rows.map((row) => only(row, select)) : rows;
  await checkEndings(
    step,
    select ? query.select(select) : query,
    expected,
    pattern.shards ?? (pattern.local && entity.key.shards),
  );
}

export async function deleteAllStep(step) {
  const { query, matches } = randomQuery(step);
  const { reference, entity, note } = step;
  note('deleteAll');
  expect(await query.deleteAll()).toBe(matches.length);
  reference.write(matches.map((key) => ({ verb: 'delete', entity, key })));
}

export async function collectionStep({ dice, db, reference, model, entity, note }) {
  const range = randomRange(dice, reference, entity, { partition: ['t'], sort: ['a'] });
  const condition = dice.oneIn(2) ? randomCondition(dice, entity) : { operator: 'and', parts: [] };
  note('collection', { range, condition });
  const query = bounded(db.All(range.given), range).where({ [entity.name]: conditionFor(condition) });
  const groups = model.entities.map((member) => {
    const items = reference
      .items(member)
      .filter((item) => isInRange(item, range) && (member !== entity || meets(item, condition)));
    return [member.name, items.sort((a, b) => compareBy(member.key.sort, a, b)).map(visible)];
  });
  expect(show(await query.all())).toBe(show(Object.fromEntries(groups)));
  expect(await query.count()).toBe(groups.flatMap(([, items]) => items).length);
}
