import type { Engine } from 'keyweave';
import { defineTrigger } from 'keyweave/triggers';
import { createDb } from './db.gen.js';
import { measureLag } from './lag.ts';

/** From the moment a write is sent until a trigger with the default settings, on another engine, is given its change. */
export async function triggerLag(writer: Engine, consumer: Engine): Promise<string[]> {
  const db = createDb(writer);
  await db.push();
  return measureLag({
    write: (id, note) => db.Event.put({ id, note }),
    watch: (arrived, signal) =>
      defineTrigger(createDb(consumer), 'lag', {
        Event(change) {
          if (change.type === 'insert') arrived(change.new.id);
        },
      }).run({ signal }),
  });
}
