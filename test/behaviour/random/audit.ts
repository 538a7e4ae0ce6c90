import { createHash } from 'node:crypto';
import { claimsOf, isIndexed, keyFields, only, show, visible } from './reference.ts';

export const sorted = (values) => values.map(show).sort();

/** Checks the table itself: the items, every index key and every unique marker, with none left over. */
export async function audit(store, model, reference) {
  const stored = await store.stored();
  const markers = [];
  for (const entity of model.entities) {
    const client = store.db[entity.name];
    const items = reference.items(entity);
    expect(sorted(await client.scan().consistent().all())).toEqual(sorted(items.map(visible)));
    for (const item of items) {
      const key = client.key(item);
      const raw = stored.find(({ pk, sk }) => pk.S === key.pk.S && sk.S === key.sk.S);
      const patterns = entity.patterns.filter((pattern) => isIndexed(pattern, item));
      const indexKeys = Object.keys(raw).filter((name) => /^[gl]si\d/.test(name));
      const templated = patterns.filter((pattern) => !pattern.index);
      expect(indexKeys).toHaveLength(templated.reduce((sum, { local }) => sum + (local ? 1 : 2), 0));
      for (const pattern of patterns) {
        const query = client[`by${entity.patterns.indexOf(pattern)}`](
          only(item, [...pattern.partition, ...pattern.sort]),
        );
        expect(sorted(await query.select(keyFields(entity)).all())).toContain(show(only(item, keyFields(entity))));
      }
      expect(raw._ttl?.N).toBe(item.until && `${Math.ceil(item.until / 1000)}`);
      for (const names of claimsOf(entity, item)) {
        const values = JSON.stringify(names.map((name) => raw[name] ?? raw[`${name}_`]));
        const digest = createHash('sha256').update(values).digest('base64url');
        const owner = JSON.stringify([key.pk.S, key.sk.S]);
        markers.push([`$keyweave#unique#${entity.name}#${names.join('+')}#${digest}`, owner, item.until?.getTime()]);
      }
    }
  }
  const held = stored
    .filter(({ _owner }) => _owner)
    .map(({ pk, _owner, _ownerExpires }) => [pk.S, _owner.S, _ownerExpires && Number(_ownerExpires.N)])
    .filter(([, , expires]) => !(expires <= reference.now));
  expect(sorted(held)).toEqual(sorted(markers));
}
