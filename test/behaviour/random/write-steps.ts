import { KeyweaveError } from 'keyweave';
import { sorted } from './audit.ts';
import { randomKey, randomWrite, send, VERBS } from './operations.ts';
import { only, show, visible } from './reference.ts';

const settle = (promise) =>
  promise.then(
    (result) => ({ result }),
    (error) => ({ code: error.code, error }),
  );

const described = (writes) => writes.map((write) => ({ ...write, entity: write.entity.name }));

/** One write on its own, or several as a transaction. */
function randomCall({ dice, reference, model, entity, target }, key) {
  if (!target.supports('transactions') || !dice.oneIn(4)) {
    const write = randomWrite(dice, reference, entity, { key });
    const wantsOld = ['put', 'update', 'delete'].includes(write.verb) && dice.oneIn(4);
    const asTenant = dice.oneIn(4);
    return {
      writes: [write],
      make: (db) => send(asTenant ? db.tenant(write.key.t) : db, write, wantsOld ? { return: 'old' } : {}),
      result: (before, [item]) => visible(wantsOld ? before.get(entity, write.key) : item),
    };
  }
  const verbs = [...VERBS, 'check'];
  const all = [
    randomWrite(dice, reference, entity, { key, verbs }),
    ...dice.times(0, 2, () => randomWrite(dice, reference, dice.pick([entity, ...model.entities]), { verbs })),
  ];
  const writes = [...new Map(all.map((write) => [reference.id(write.entity, write.key), write])).values()];
  return { writes, make: (db) => db.transact((tx) => writes.map((write) => send(tx, write))), result: () => undefined };
}

/** Makes the call on the reference, and says how the client's outcome differs, if it does. */
function difference(reference, call, { code, error, result }) {
  const before = reference.copy();
  const { codes, items } = reference.write(call.writes);
  const expected = codes ?? [show(call.result(before, items))];
  return expected.includes(code ?? show(result))
    ? undefined
    : { expected, got: error ? `${code} ${error.message}` : show(result) };
}

export async function writeStep(step) {
  const call = randomCall(step);
  step.note('write', described(call.writes));
  expect(difference(step.reference, call, await settle(call.make(step.db)))).toBeUndefined();
}

/** The reply to one of a call's writes is lost, and the engine does as its contract says: it resends, or gives up. */
export async function lostReplyStep(step) {
  const { dice, reference, connect, note } = step;
  const call = randomCall(step);
  let untilLoss = dice.oneIn(4) ? 1 : 0;
  let wasApplied = false;
  note('lost reply', { untilLoss, writes: described(call.writes) });
  const lossy = connect(async (operation, options, pass) => {
    if (!/Put|Update|Delete|Write/.test(operation) || untilLoss-- !== 0) return pass();
    wasApplied = !(await settle(pass())).error;
    if (options.idempotent) return pass();
    throw new KeyweaveError('OutcomeUnknown', 'The reply was lost');
  });
  const outcome = await settle(call.make(lossy));
  if (outcome.code !== 'OutcomeUnknown') expect(difference(reference, call, outcome)).toBeUndefined();
  else if (wasApplied) expect(reference.write(call.writes).codes).toBeUndefined();
}

const orders = (list) =>
  list.length < 2 ? [list] : list.flatMap((first, n) => orders(list.toSpliced(n, 1)).map((rest) => [first, ...rest]));

/** Separate clients write at once, mostly to one item. What they see and leave must be that of some serial order. */
export async function raceStep(step) {
  const { dice, db, rivals, reference, model, entity, note } = step;
  const key = randomKey(dice, reference, entity);
  const calls = rivals.map(() => randomCall(step, dice.oneIn(4) ? undefined : key));
  note(
    'race',
    calls.map((call) => described(call.writes)),
  );
  const outcomes = await Promise.all(calls.map((call, n) => settle(call.make(rivals[n]))));
  note(
    'outcomes',
    outcomes.map(({ code, result }) => code ?? result),
  );
  const fields = (each) => [
    ...Object.keys(each.fields),
    ...(each.expires ? ['until'] : []),
    ...(each.versioned ? ['version'] : []),
  ];
  const left = await Promise.all(
    model.entities.map((each) => db[each.name].scan().consistent().select(fields(each)).all()),
  );
  const serial = orders([...calls.keys()]).flatMap((order) => {
    const trial = reference.copy();
    if (order.some((n) => difference(trial, calls[n], outcomes[n]))) return [];
    const leaves = model.entities.flatMap((each) => trial.items(each).map((item) => only(item, fields(each))));
    return show(sorted(leaves)) === show(sorted(left.flat())) ? [trial] : [];
  });
  expect(serial).not.toEqual([]);
  reference.rows = serial[0].rows;
}

/** Takes only the first entry of a batch, as a throttled table may. */
function takingOne(operation, _options, pass, input) {
  if (operation !== 'BatchWriteItem') return pass();
  const [[table, [first, ...rest]]] = Object.entries(input.RequestItems);
  const UnprocessedItems = rest.length > 0 ? { [table]: rest } : {};
  return pass({ ...input, RequestItems: { [table]: [first] } }).then(() => ({ UnprocessedItems }));
}

export async function batchStep({ dice, db, connect, reference, model, note }) {
  const writes = dice.times(1, 12, () =>
    randomWrite(dice, reference, dice.pick(model.entities), {
      verbs: ['put', 'put', 'put', 'put', 'delete'],
      guarded: false,
    }),
  );
  // Writes to different items have no order, so only one of an entity may touch unique values.
  const kept = writes.filter(
    ({ entity }, n) => entity.unique.length === 0 || writes.findIndex((other) => other.entity === entity) === n,
  );
  note('batch', described(kept));
  const inputs = kept.map(({ entity, verb, key, input }) => ({ entity: entity.name, [verb]: input ?? key }));
  const { error } = await settle((kept.length < 4 ? connect(takingOne) : db).writeMany(inputs));
  const refused = kept.flatMap((write, n) => reference.write([write]).codes?.map((code) => [n, code]) ?? []);
  const unwritten = error ? error.details.unwritten.map(({ input, error }) => [inputs.indexOf(input), error.code]) : [];
  expect(sorted(unwritten)).toEqual(sorted(refused));
}
