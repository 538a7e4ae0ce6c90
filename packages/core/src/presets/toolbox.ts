import { timestampFields } from '../model/define-table.ts';
import type { EntityOptions, ObjectSchema } from '../model/options.ts';
import { withRawKeys } from './raw-keys.ts';

/**
 * An entity's options, with raw keys and the `_et`, `_ct` and `_md` attributes of the DynamoDB-Toolbox entity called `name`.
 * The timestamps are the fields `created` and `modified`. Give `timestamps: false` if that entity has none.
 *
 * @example
 * table.entity('Order', toolbox('ORDER', { schema, key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' } }));
 */
export function toolbox<Schema extends ObjectSchema>(
  name: string,
  options: EntityOptions<Schema>,
): EntityOptions<Schema> {
  const { timestamps: given = true } = options;
  const timestamps = given === true ? { created: 'created', updated: 'modified' } : given;
  const { created, updated } = timestampFields({ schema: options.schema, timestamps });
  return {
    marker: { _et: name },
    ...withRawKeys(options),
    timestamps,
    storedAs: { ...(created && { [created]: '_ct' }), ...(updated && { [updated]: '_md' }), ...options.storedAs },
  };
}
