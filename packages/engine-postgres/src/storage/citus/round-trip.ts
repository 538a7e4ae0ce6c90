import { type Call, roundTrip } from '../round-trip.ts';
import { DELETE_ROWS, PUT_ROWS } from '../write-batch.ts';
import { TWINS } from './statements.ts';

const MERE_NOTICE = '00000';

/**
 * `roundTrip` on a coordinator. Citus answers COMMIT, with only a warning, when a worker has missed the second phase.
 * Reads do not show such a write yet, so it fails here as if the connection had been lost.
 */
export const citusRoundTrip: typeof roundTrip = async (client, calls, preparing) => {
  const warnings: unknown[] = [];
  const listen = ({ code, message }: { code: string | undefined; message: string | undefined }): void => {
    if (code !== MERE_NOTICE) warnings.push(message);
  };
  const twins = calls.map(([sql, ...values]): Call => [TWINS.get(sql) ?? sql, ...values]);
  client.on('notice', listen);
  const results = await roundTrip(client, twins, preparing).finally(() => client.off('notice', listen));
  if (warnings.length > 0 && calls.some(([sql]) => sql === PUT_ROWS || sql === DELETE_ROWS)) {
    throw new Error(`Citus: ${warnings.at(-1)}`);
  }
  return results;
};
