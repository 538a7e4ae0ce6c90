import * as operators from '@keyweave/core/client/conditions/operators';
import { sessionOf } from '@keyweave/core/client/connect';
import type { Entity } from '@keyweave/core/client/entity';
import { metered } from '@keyweave/core/client/measure';
import type { Values } from '@keyweave/core/client/plan';
import type { Page } from '@keyweave/core/client/reads/page';
import type { Session } from '@keyweave/core/client/session';
import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import { invalidInput } from '@keyweave/core/errors';
import { writeValue } from '@keyweave/core/transfer/fields/write-value';
import { mapValues } from '@keyweave/core/transfer/formats/json-values';
import { withHook } from '@keyweave/core/wrappers/hook';
import { typedValues } from '../items/fields.ts';
import type { PatternRequest, PatternResult, Row, Test } from '../protocol.ts';
import { entityNamed, type Workspace } from '../workspace.ts';
import { OperatorCall, type Step, snippet } from './snippet.ts';

const MOST_REQUESTS_PER_SHARD = 6;

function conditionFor(entity: Entity, { name, operator, values }: Test): Values {
  const operands = values.map((value) =>
    // What a list or a set contains is an element, which the field's own schema would refuse.
    operator === 'contains' ? (value.S ?? Number(value.N)) : typedValues(entity, { [name]: value })[name],
  );
  if (operator === 'eq') return { [name]: operands[0] };
  if (operator === 'missing') return { [name]: new OperatorCall('not', [new OperatorCall('exists', [])]) };
  return { [name]: new OperatorCall(operator, operands) };
}

function stepsOf(entity: Entity, { name, key, range, filters, descending }: PatternRequest): Step[] {
  const steps: Step[] = [[name, typedValues(entity, key)]];
  if (range) steps.push([range.operator, ...range.values.map((value) => typedValues(entity, { [range.name]: value }))]);
  for (const filter of filters) steps.push(['where', conditionFor(entity, filter)]);
  if (descending) steps.push(['desc']);
  return steps;
}

function withOperators(value: unknown): unknown {
  if (!(value instanceof OperatorCall)) return value;
  return Reflect.apply(Reflect.get(operators, value.name), undefined, value.operands.map(withOperators));
}

/** Runs the same steps that the snippet shows. */
function follow(db: object, steps: readonly Step[]): unknown {
  return steps.reduce<object>((subject, [path, ...operands]) => {
    const names = path.split('.');
    const owner = names.length > 1 ? Reflect.get(subject, names[0] as string) : subject;
    const given = path === 'where' ? operands.map((each) => mapValues(each as Values, withOperators)) : operands;
    return Reflect.apply(Reflect.get(owner, names.at(-1) as string), owner, given);
  }, db);
}

/** As the editor shows it, or else as it is stored. */
function shownValue(entity: Entity, field: string, value: unknown): AttributeValue {
  try {
    return writeValue(entity, field, value, false) as AttributeValue;
  } catch {
    return entity.encodeAt(entity.path(field), value);
  }
}

function rowOf(entity: Entity, values: Values): Row {
  const hasKey = entity.keyFields.every((field) => Object.hasOwn(values, field));
  const item = mapValues(values, (value, field) => shownValue(entity, field, value));
  return { entity: entity.name, item, key: hasKey ? entity.key(values) : undefined };
}

export async function runPattern(workspace: Workspace, request: PatternRequest): Promise<PatternResult> {
  const { db, overview } = workspace;
  const pattern = overview.model.flatMap(({ patterns }) => patterns).find(({ name }) => name === request.name);
  if (!db || !pattern) throw invalidInput(`The model has no access pattern "${request.name}"`);
  const entity = entityNamed(workspace, pattern.entities[0] as string);
  const { limit, cursor } = request;
  const steps = stepsOf(entity, request);

  const requests: PatternResult['requests'] = [];
  const session = sessionOf(db);
  const { engine, capacity } = metered(session.options.engine);
  const recording = withHook(engine, ({ operation, input }, send) => {
    requests.push({ operation, input: structuredClone(input) });
    return send();
  });
  const view = new (db.constructor as new (session: Session) => object)(session.with({ engine: recording }));
  const maxRequests = MOST_REQUESTS_PER_SHARD * (pattern.shards ?? 1);
  const page = (await follow(view, [...steps, ['page', { limit, cursor, maxRequests }]])) as Page<unknown>;

  const groups = (pattern.isCollection ? page.items : { [entity.name]: page.items }) as Record<string, Values[]>;
  const rows = Object.entries(groups).flatMap(([name, items]) =>
    items.map((values) => rowOf(entityNamed(workspace, name), values)),
  );
  return { rows, cursor: page.cursor, requests, capacity, code: snippet([...steps, ['page', { limit }]]) };
}
