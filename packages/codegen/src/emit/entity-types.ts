import { type EntityIr, fieldsOf, templatesOf } from '../model/ir.ts';
import { remembered } from '../remembered.ts';
import { operandTypes, pathMembers, pathNameType, pathsOf, type TypedPath, testType } from '../schema/path-types.ts';
import { inputMemberText, memberText, recursiveTypesText } from '../schema/type-text.ts';
import { block, documented } from './source-text.ts';

const OPERATORS = {
  set: 'Replaces values. One that is `undefined` is left alone.',
  setIfAbsent: 'Sets values that the item lacks. In an `upsert`, these are the values for a new item.',
  add: 'Adds to numbers, atomically, or adds members to sets.',
  append: 'Adds elements to the end of lists.',
  prepend: 'Adds elements to the start of lists.',
  delete: 'Takes members out of sets.',
};

function union(members: readonly string[]): string {
  return members.join(' | ') || 'never';
}

function changesMembers({ fields, managed, key, options }: EntityIr): string[] {
  const fixed = [...fieldsOf(templatesOf(key)).map((field) => field.name), ...managed];
  const writable = fields
    .filter(({ name }) => !fixed.includes(name))
    .flatMap(pathsOf)
    .filter((path) => !path.sealed);
  const changeable = writable.filter((path) => !options.readOnly?.includes(path.field));
  const lines = Object.entries(OPERATORS).map(([operator, doc]) => {
    const operand = (path: TypedPath): string | undefined =>
      operator.startsWith('set')
        ? `${path.type.input} | undefined`
        : operandTypes(path)[operator === 'prepend' ? 'append' : (operator as 'add')];
    const members = pathMembers(operator === 'setIfAbsent' ? writable : changeable, operand);
    return members.length === 0 ? `${operator}?: never;` : documented(doc, `${block(`${operator}?:`, members)};`);
  });
  const removable = union(changeable.filter((path) => path.removable).map(pathNameType));
  return [
    ...lines,
    documented('Removes optional values, or elements of lists.', `remove?: ReadonlyArray<${removable}>;`),
  ];
}

/** The flat interfaces of one entity: `Order`, and `Order.Input`, `Order.Key` and the rest beside it. */
export const entityTypesText = remembered(typesText);

function typesText(entity: EntityIr): string {
  const { name, fields, managed, options } = entity;
  const isHidden = (field: { name: string }): boolean => options.hidden?.includes(field.name) === true;
  const untestable = [...(options.encrypted ?? []), ...(options.keyOnly ?? [])];
  const paths = fields.flatMap(pathsOf);
  const inputs = fields.filter((field) => !managed.includes(field.name) || field.name === options.version);
  const keyFields = fieldsOf(templatesOf(entity.key)).map((field) => ({ ...field, inputOptional: false }));
  const namespace = block(`export declare namespace ${name}`, [
    documented('What `create` and `put` take.', block('interface Input', inputs.map(inputMemberText))),
    block('interface Key', keyFields.map(inputMemberText)),
    documented(
      'What `where` and `if` can test.',
      block(
        'interface Where',
        pathMembers(
          paths.filter((path) => !untestable.includes(path.field)),
          testType,
        ),
      ),
    ),
    block('interface Changes', changesMembers(entity)),
  ]);
  const hidden = fields.filter(isHidden).map(memberText);
  const relations = Object.entries(options.relations ?? {}).map(
    ([relation, target]) => `${relation}: ${target.entity} | undefined;`,
  );
  const types = block(`interface ${typesName(entity)}`, [
    `item: ${name};`,
    `stored: ${hidden.length > 0 ? block(`${name} &`, hidden) : name};`,
    `input: ${name}.Input;`,
    `key: ${name}.Key;`,
    `where: ${name}.Where;`,
    `changes: ${name}.Changes;`,
    `path: ${union(paths.filter((path) => path.selectable).map(pathNameType))};`,
    `relations: ${relations.length > 0 ? block('', relations) : 'object'};`,
  ]);
  const item = block(`export interface ${name}`, fields.filter((field) => !isHidden(field)).map(memberText));
  return [documented(entity.doc, item), ...recursiveTypesText(fields), namespace, `export ${types}`].join('\n\n');
}

/** `$` keeps it apart from every entity's name. */
export function typesName({ name }: { name: string }): string {
  return `${name}$Types`;
}
