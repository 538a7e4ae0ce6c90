import { join } from 'node:path';
import { runCompiled } from '../processes.ts';
import { againstTarget, figure, table, versionOf } from '../report.ts';
import { inScope } from '../scope.ts';
import { durableVersion } from '../sql.ts';
import { CALLERS } from './traffic.ts';

/** The shop example's calls, from the application's objects to the disk and back. */
export function run(): Promise<string> {
  return inScope(async ({ folder, newDatabase, dynalite }) => {
    const [ours, theirs] = [await newDatabase(), await newDatabase()];
    const versions = `PostgreSQL ${await durableVersion(ours)} with fsync on; ElectroDB ${versionOf('electrodb')}.`;
    const places = [ours, theirs, join(folder, 'embedded'), (await dynalite()).url];
    const [server, embedded, electro, plain] = await runCompiled<[number, number, number, number]>(
      'bench/shop/contest.ts',
      places,
    );
    const row = (name: string, rate: number, peer: number, target: number): string[] => [
      name,
      figure(rate),
      figure(peer),
      ...againstTarget(rate / peer, 'at least', target),
    ];
    const rates = table(
      [`The shop's calls a second, ${CALLERS} callers`, 'Keyweave', 'Peer', 'Ratio', 'Target'],
      [
        row('Server, against ElectroDB on dynalite', server, electro, 5),
        row('Embedded, against the same', embedded, electro, 2),
        row('Server, against hand-written `pg`', server, plain, 1.5),
      ],
    );
    return `${rates}\n\n${versions}`;
  });
}
