import { checkScalarKeys } from '../../items/key-rules.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';
import { checkPageMembers, planPage } from './page-plan.ts';
import { readPage } from './read-page.ts';
import { segmentRange } from './segment-range.ts';

const MAX_SEGMENTS = 1_000_000;

export const scan: Handler<'Scan'> = (context, input) => {
  const name = tableNameOf(input.TableName);
  const { Segment: segment, TotalSegments: total } = input;
  const check = new Constraints();
  checkPageMembers(check, input);
  check.between(input.Limit, 'limit', 1);
  check.between(total, 'totalSegments', 1, MAX_SEGMENTS);
  check.between(segment, 'segment', 0, MAX_SEGMENTS - 1);
  check.finish();
  checkSegment(segment, total);
  const expressions = expressionsOf(input, ['FilterExpression', 'ProjectionExpression']);
  return context.catalog.withTable(name, (table) => {
    checkScalarKeys(table, expressions);
    const plan = planPage(table, input, expressions);
    return readPage(context, plan, segmentRange(segment ?? 0, total ?? 1, plan.start));
  });
};

function checkSegment(segment: number | undefined, total: number | undefined): void {
  if (segment != null && total == null) {
    throw invalid(
      'The TotalSegments parameter is required but was not present in the request when Segment parameter is present',
    );
  }
  if (segment == null && total != null) {
    throw invalid(
      'The Segment parameter is required but was not present in the request when parameter TotalSegments is present',
    );
  }
  if (segment != null && total != null && segment >= total) {
    throw invalid(
      'The Segment parameter is zero-based and must be less than parameter TotalSegments: ' +
        `Segment: ${segment} is not less than TotalSegments: ${total}`,
    );
  }
}
