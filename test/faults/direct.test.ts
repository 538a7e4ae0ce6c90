import { describeRig, expectSurvival, hasPostgres, LIMIT } from './describe-rig.ts';
import { exercise } from './exercise.ts';
import { directRig } from './server-rigs.ts';

function message(type, body) {
  const bytes = Buffer.from(`${type}\0\0\0\0${body}`, 'latin1');
  bytes.writeUInt32BE(bytes.length - 1, 1);
  return bytes;
}

const ROLLBACK = [message('P', '\0rollback\0\0\0'), message('B', '\0'.repeat(8)), message('E', '\0'.repeat(5))];
const TABLE_ID = '(select max(id) from keyweave.tables)';

describeRig('two servers on PostgreSQL', hasPostgres, directRig, (rig) => {
  test(
    'keep every promise through each kind of fault',
    async () => {
      expect((await expectSurvival(rig)).unknown).toBeGreaterThan(0);
    },
    LIMIT,
  );

  /** The bug stays until each server has acknowledged a transaction, so it always has an effect. */
  async function brokenBy(plant, remove) {
    const bug = async (_, workload) => {
      await plant();
      await workload.served();
      await remove();
    };
    return (await exercise({ ...rig, faults: { bug } }, { seed: 2 })).violations;
  }

  const brokenByTrigger = (table, body) =>
    brokenBy(
      () =>
        rig.cluster.sql(`
          create function bug() returns trigger language plpgsql as $$ begin ${body}; return new; end $$;
          create trigger bug before insert on keyweave.${table} for each row execute function bug()`),
      () => rig.cluster.sql('drop function bug cascade'),
    );

  test(
    'do not take a pooler that has lost its server, but still answers, for a rollback',
    async () => {
      const ready = message('Z', 'I');
      const loseServer = async ({ near, far, writes, rest, interceptReply }) => {
        rig.proxy.interference = undefined;
        far.write(Buffer.concat([writes, rest]));
        await interceptReply();
        near.once('data', () => near.end(Buffer.concat([message('C', 'ROLLBACK\0'), ready])));
        near.write(Buffer.concat([message('E', 'SERROR\0C08006\0Mserver connection lost\0\0'), ready]));
      };
      const plant = () => Object.assign(rig.proxy, { interference: loseServer });
      expect(await brokenBy(plant, () => {})).toEqual({});
    },
    LIMIT,
  );

  describe('the harness catches', () => {
    test(
      'a proxy that acknowledges commits and drops them',
      async () => {
        const found = await brokenBy(
          () => {
            // Outside a transaction, `commit` succeeds and does nothing.
            rig.proxy.interference = ({ far, writes, rest }) => far.write(Buffer.concat([writes, ...ROLLBACK, rest]));
          },
          () => {
            rig.proxy.interference = undefined;
          },
        );
        expect(found.writes.join()).toContain('was acknowledged, and has no record');
        expect(found.linearizability.join()).toContain('no order of the history');
      },
      LIMIT,
    );

    test.each([
      [
        'a transaction that leaves out an item',
        ['items', `if new.item like '%"receipts"%' then return null; end if`],
        ['transactions', 'and its receipt is there'],
      ],
      [
        'an index that is not kept up',
        ['items', `if new.keyspace not in (0, ${TABLE_ID}) then return null; end if`],
        ['index', 'has no entry'],
      ],
      ['a missing stream record', ['log_queue', 'return null'], ['stream', 'replaying does not give the item']],
      [
        'a doubled stream record',
        [
          'log_queue',
          `if pg_trigger_depth() = 1 then
            perform keyweave.append_log(new.table_id, new.count, new.own, new.made_at,
              array_agg(skipped), array_agg(count), array_agg(changes)) from keyweave.log_parts where batch = new.batch;
          end if`,
        ],
        ['stream', 'is recorded twice'],
      ],
    ])(
      '%s',
      async (_, [table, body], [promise, complaint]) => {
        expect((await brokenByTrigger(table, body))[promise].join()).toContain(complaint);
      },
      LIMIT,
    );
  });
});
