import { changeTable } from '../../changes/change-table.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler, OperationGroup } from '../operation.ts';

const describeTimeToLive: Handler<'DescribeTimeToLive'> = async ({ catalog }, input) => {
  const { timeToLive } = (await catalog.require(tableNameOf(input.TableName))).definition;
  return {
    TimeToLiveDescription: {
      TimeToLiveStatus: timeToLive ? 'ENABLED' : 'DISABLED',
      AttributeName: timeToLive?.attribute,
    },
  };
};

const updateTimeToLive: Handler<'UpdateTimeToLive'> = async (context, input) => {
  const name = tableNameOf(input.TableName);
  const { TimeToLiveSpecification: specification } = input;
  const check = new Constraints();
  if (check.required(specification, 'timeToLiveSpecification', 'map')) {
    const [text, path] = [specification.AttributeName, 'timeToLiveSpecification.attributeName'];
    check.required(specification.Enabled, 'timeToLiveSpecification.enabled', 'boolean');
    if (check.required(text, path, 'string')) check.length(text, Buffer.byteLength(text), path, 1, 255);
  }
  check.finish();
  const { Enabled: enabled, AttributeName: attribute } = specification;
  await context.catalog.require(name);
  return context.catalog.withTable(name, async (table) => {
    const current = table.definition.timeToLive?.attribute;
    if (current !== undefined && current !== attribute) {
      throw invalid(`TimeToLive is active on a different AttributeName: current AttributeName is ${current}`);
    }
    if (enabled === (current !== undefined)) throw invalid(`TimeToLive is already ${enabled ? 'enabled' : 'disabled'}`);
    const [keyspace] = enabled ? await context.tableStore.newKeyspaces(1) : [];
    const timeToLive = keyspace === undefined ? undefined : { attribute, keyspace };
    await changeTable(context, table, { ...table.definition, timeToLive });
    return { TimeToLiveSpecification: { Enabled: enabled, AttributeName: attribute } };
  });
};

export const timeToLiveOperations: OperationGroup = {
  DescribeTimeToLive: { writes: false, run: describeTimeToLive },
  UpdateTimeToLive: { writes: true, run: updateTimeToLive },
};
