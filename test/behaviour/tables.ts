import { defineTable } from 'keyweave';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';
import { codeOf, type Db, testWith } from './harness.ts';

const people = defineTable('people');
people.entity('Person', { schema: z.object({ id: z.int() }), key: { pk: 'X#{id}', sk: 'X' } });
const pets = defineTable('pets', { pk: 'id' });
pets.entity('Pet', {
  schema: z.object({ id: z.int(), ownerId: z.int() }),
  relations: { owner: { entity: 'Person', key: { id: 'ownerId' } } },
});

export function tableCases(target) {
  let db: Db;
  let other: Db;
  beforeAll(async () => {
    const { createDb } = generateClient({ people, pets });
    [db, other] = [1, 2].map(() => createDb(target.engine, { tablePrefix: `${target.tableName()}-` }));
    await Promise.all([db.push(), other.push()]);
  });

  test('batches and relations span tables, and a prefix keeps environments apart', async () => {
    const [person, pet] = [{ id: 1 }, { id: 1, ownerId: 1 }];
    await db.writeMany([
      { entity: 'Person', put: person },
      { entity: 'Pet', put: pet },
    ]);
    const read = (client) => client.getMany({ Person: [person], Pet: [pet] }, { consistent: true });
    expect(await read(db)).toEqual({ Person: [person], Pet: [pet] });
    expect(await read(other)).toEqual({ Person: [undefined], Pet: [undefined] });
    expect(await db.Pet.get(pet, { include: ['owner'] })).toEqual({ ...pet, owner: person });
  });

  testWith(target, 'transactions')('a transaction spans tables', async () => {
    const [person, pet] = [{ id: 2 }, { id: 2, ownerId: 2 }];
    const adopt = () => db.transact((tx) => [tx.Pet.create(pet), tx.Person.check(person)]);
    expect(await codeOf(adopt())).toBe('NotFound');
    await db.Person.create(person).then(adopt);
    expect(await db.transactGet({ Person: [person], Pet: [pet] })).toEqual({ Person: [person], Pet: [pet] });
  });
}
