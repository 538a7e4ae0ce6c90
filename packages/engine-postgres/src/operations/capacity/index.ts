import type { OperationGroup } from '../operation.ts';
import { describeAutoScaling, updateAutoScaling } from './auto-scaling.ts';
import {
  describeContributorInsights,
  listContributorInsights,
  updateContributorInsights,
} from './contributor-insights.ts';
import { describeCounters, describeHotKeys, describePartitions, describeUsage } from './describe-traffic.ts';

export const capacityOperations: OperationGroup = {
  DescribeUsage: { writes: false, run: describeUsage },
  DescribePartitions: { writes: false, run: describePartitions },
  DescribeHotKeys: { writes: false, run: describeHotKeys },
  DescribeCounters: { writes: false, run: describeCounters },
  DescribeAutoScaling: { writes: false, run: describeAutoScaling },
  UpdateAutoScaling: { writes: true, run: updateAutoScaling },
  DescribeContributorInsights: { writes: false, run: describeContributorInsights },
  ListContributorInsights: { writes: false, run: listContributorInsights },
  UpdateContributorInsights: { writes: true, run: updateContributorInsights },
};
