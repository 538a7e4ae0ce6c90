import type { KeyPart, SortTemplate } from '../client/plan.ts';
import type { KeyEncoding } from './encodings.ts';

/** A key attribute whose text is `literals`, with an encoded field between each two. */
export function partitionKey(
  attribute: string,
  literals: readonly string[],
  fields: readonly string[],
  encodings: readonly KeyEncoding[],
): KeyPart {
  return {
    attribute,
    fields,
    build(values) {
      let text = literals[0] as string;
      for (let position = 0; position < fields.length; position++)
        text += (encodings[position] as KeyEncoding)(values[fields[position] as string]) + literals[position + 1];
      return { S: text };
    },
  };
}

/** The same, with the template from which ranges are built. */
export function sortKey(
  attribute: string,
  literals: readonly string[],
  fields: readonly string[],
  encodings: readonly KeyEncoding[],
  traits?: Pick<SortTemplate, 'unordered' | 'open'>,
): KeyPart {
  const { build } = partitionKey(attribute, literals, fields, encodings);
  return { attribute, fields, build, template: { literals, encodings, ...traits } };
}
