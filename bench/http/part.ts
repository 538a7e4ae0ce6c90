import { againstTarget, figure, table, versionOf } from '../report.ts';
import { inScope } from '../scope.ts';
import { bareMicroseconds, durableVersion } from '../sql.ts';
import { storeAt } from './round.ts';
import { Turns } from './turns.ts';
import { CONNECTIONS, fillTable, WORKLOADS } from './workloads.ts';

const TIMED_ALONE = ['get', 'put with a GSI'];
const LATENCY_TARGET = 1.25;

/** `keyweave serve` on a PostgreSQL server, against dynalite on disk. */
export function run(): Promise<string> {
  return inScope(async (scope) => {
    const database = await scope.newDatabase();
    const versions = `PostgreSQL ${await durableVersion(database)} with fsync on; dynalite ${versionOf('dynalite')}.`;
    const stores = [storeAt(scope, await scope.serve(database)), storeAt(scope, await scope.dynalite())] as const;
    await Promise.all(stores.map(({ engine }) => fillTable(engine)));
    const turns = new Turns(scope, stores);
    const rates: string[][] = [];
    const latencies: string[][] = [];
    for (const workload of WORKLOADS) {
      const { name, target } = workload;
      const [ours, theirs] = await turns.measure(workload, CONNECTIONS, 'perSecond');
      rates.push([name, figure(ours), figure(theirs), ...againstTarget(ours / theirs, 'at least', target)]);
      if (!TIMED_ALONE.includes(name)) continue;
      const [our, their] = await turns.measure(workload, 1, 'medianMicroseconds');
      latencies.push([name, figure(our), figure(their), ...againstTarget(our / their, 'at most', LATENCY_TARGET)]);
    }
    const bare = await bareMicroseconds(database);
    const columns = ['Keyweave', 'dynalite', 'Ratio', 'Target'];
    return [
      table([`HTTP requests a second, ${CONNECTIONS} connections`, ...columns], rates),
      table(['HTTP median latency in µs, one connection', ...columns], latencies),
      `${versions} With \`pg\` alone, \`select 1\` takes ${figure(bare.select)} µs and a committed insert ${figure(bare.insert)} µs.`,
    ].join('\n\n');
  });
}
