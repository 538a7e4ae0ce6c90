import type { EntityModel } from '@keyweave/core/model/define-table';
import { conversionsOf, isCodec, storedFormIn } from '@keyweave/core/model/stored-form';
import { definitionOf, ownChecks, rewritesValue, wrappedBy } from '@keyweave/core/model/zod-shape';
import type { $ZodObject, $ZodPipeDef, $ZodRecordDef, $ZodTupleDef, $ZodType } from 'zod/v4/core';
import { access, list, literal } from '../emit/source-text.ts';
import { Problem, refuse, type Site, within } from '../problem.ts';
import { areAmbiguous } from './ambiguity.ts';
import { intersectionOf, listOf, literalsOf, NULL_TYPE, objectOf, scalar, unionOf } from './combine.ts';
import { constantDefault } from './constant-default.ts';
import type { ModelSource, Steps } from './model-source.ts';
import { descriptionOf, hasDefault, isJson, isSchema, mayBeAbsent } from './presence.ts';
import { inputName, presentTypeText, tupleText } from './type-text.ts';
import { definitionsIn, type Field, isRequiredSet, scalarType, typesIn, type ValueType } from './value-type.ts';

const MAX_NESTING = 31;
const UNKNOWN: ValueType = { kind: 'dynamic', input: 'unknown' };

/** A place in an entity's schema. */
interface Place {
  readonly site: Site;
  readonly steps: Steps;
  /** The schemas that lead here, each with the name that it gets if it turns out to contain itself. */
  readonly parents: ReadonlyMap<$ZodType, { name?: string }>;
}

function into(place: Place, step: string | null, site = place.site): Place {
  return { ...place, site, steps: [...place.steps, step] };
}

/** Reduces the zod schemas of one entity to what they store. */
export class Describer {
  #recursiveTypes = 0;

  constructor(
    readonly entity: EntityModel,
    readonly source: ModelSource,
    /** The name under which the model exports the entity. */
    readonly exportName: string | undefined,
  ) {}

  fields(schema: $ZodObject, site: Site): Field[] {
    const { shape, catchall } = schema._zod.def;
    if (catchall && definitionOf(catchall).type !== 'never') {
      refuse(
        site,
        'an entity cannot keep unknown fields, as keys and markers are stored beside its own',
        'Use z.object, and keep the rest in a field that is a z.record or a z.looseObject.',
      );
    }
    return Object.entries(shape).map(([name, field]) => this.field(name, field, within(site, name)));
  }

  field(name: string, schema: unknown, site: Site): Field {
    const field = this.#field(name, schema, { site, steps: [name], parents: new Map() });
    const definitions = definitionsIn([field.type]);
    for (const type of typesIn(field.type)) {
      const options = type.kind === 'union' ? type.options : [];
      for (const [position, option] of options.entries()) {
        if (!options.slice(0, position).some((other) => areAmbiguous(other, option, definitions))) continue;
        refuse(
          site,
          'two options of a union here can be stored alike, so a read could not tell which was written',
          "Make them objects with a literal field that differs, or store one differently, as in stored(z.date(), 'epochMilliseconds').",
        );
      }
    }
    return field;
  }

  #field(name: string, schema: unknown, place: Place): Field {
    const { site } = place;
    if (!isSchema(schema)) refuse(site, 'this is not a zod 4 schema', "Build it with `import * as z from 'zod'`.");
    const type = this.#type(schema, place);
    const optional = this.#mayBeAbsent(schema, place);
    const inputOptional = schema._zod.optin !== undefined;
    if (name === '' || name === '__proto__' || ((inputOptional || optional) && name in Object.prototype)) {
      refuse(
        site,
        `JavaScript cannot tell whether an object has a field named "${name}"`,
        'Rename the field. `storedAs` can keep the name of its attribute.',
      );
    }
    const isConverted = typesIn(type).some(({ kind }) => kind === 'converted');
    const constant = !optional && !isConverted && hasDefault(schema) ? constantDefault(schema) : undefined;
    const fallback = isRequiredSet({ type, optional }) ? 'new Set()' : constant;
    const doc = this.source.docOf(site) ?? descriptionOf(schema);
    return { name, attribute: name, type, optional, inputOptional, fallback, doc };
  }

  #mayBeAbsent(schema: $ZodType, { steps }: Place): boolean {
    return mayBeAbsent(schema, () => this.source.typeAt(this.entity.name, steps)?.optional === true);
  }

  #type(schema: $ZodType, place: Place): ValueType {
    const enclosing = place.parents.get(schema);
    if (enclosing) {
      enclosing.name ??= `${this.entity.name}$Node${++this.#recursiveTypes}`;
      return { kind: 'reference', name: enclosing.name, input: inputName(enclosing.name) };
    }
    if (place.steps.length > MAX_NESTING + 1) {
      refuse(
        place.site,
        `this nests deeper than DynamoDB's ${MAX_NESTING + 1} levels`,
        'Flatten it, or store the parts as items of their own. A recursive schema must refer to itself, not build a copy.',
      );
    }
    const own: { name?: string } = {};
    const plain = this.#inStoredForm(schema, { ...place, parents: new Map(place.parents).set(schema, own) });
    const type =
      ownChecks(schema).some(rewritesValue) && !scalarType(plain) ? { ...plain, whole: true as const } : plain;
    const brands = this.source.brandsAt(this.entity.name, place.steps);
    if (own.name) return { kind: 'recursive', name: own.name, type, input: inputName(own.name) };
    return brands.length > 0 ? { ...type, brands } : type;
  }

  #inStoredForm(schema: $ZodType, place: Place): ValueType {
    const form = storedFormIn(ownChecks(schema));
    if (form === undefined) return this.#plain(schema, place);
    if (form === 'decimal') return scalar('decimal');
    if (isSchema(form) && isCodec(form)) {
      const value = attempt(() => this.#plain(schema, place));
      const converted = this.#converted(form, place, value && presentTypeText(value));
      const nullable = value?.nullable ?? acceptsNull(schema);
      const input = value?.input ?? `${converted.output}${nullable ? ' | null' : ''}`;
      return { ...converted, input, ...(nullable && { nullable }) };
    }
    const type = this.#plain(schema, place);
    if (type.kind === 'date' && (form === 'epochSeconds' || form === 'epochMilliseconds')) return { ...type, form };
    return refuse(
      place.site,
      'this is not a stored form of this type',
      "Give stored() a z.codec, or for a date 'epochSeconds' or 'epochMilliseconds'.",
    );
  }

  #converted(codec: $ZodType, place: Place, knownOutput?: string): ValueType {
    const sides = codec._zod.def as $ZodPipeDef;
    const stored = this.#type(sides.in, place);
    return {
      kind: 'converted',
      stored,
      entity: this.entity.name,
      place: conversionsOf(this.entity).indexOf(codec),
      input: stored.input,
      output: knownOutput ?? this.#className(sides.out, place),
      whole: true,
    };
  }

  #className(schema: $ZodType, { site, steps }: Place): string {
    const type = schema._zod.bag.Class as { name: string } | undefined;
    if (type && Reflect.get(globalThis, type.name) === type) return `globalThis.${type.name}`;
    if (this.exportName === undefined)
      refuse(
        site,
        'the client cannot name this type',
        `Export the entity ${this.entity.name} from the model's module.`,
      );
    return `kw.OutputAt<typeof ${access('model', this.exportName)}, ${list(steps.map(literal))}>`;
  }

  #plain(schema: $ZodType, place: Place): ValueType {
    const definition = definitionOf(schema);
    const { site } = place;
    const coercible = (type: ValueType): ValueType =>
      'coerce' in definition && definition.coerce ? { ...type, input: 'unknown' } : type;
    switch (definition.type) {
      case 'string':
      case 'template_literal':
        return coercible(scalar('text'));
      case 'number':
      case 'bigint':
      case 'boolean':
      case 'date':
        return coercible(scalar(definition.type));
      case 'null':
        return NULL_TYPE;
      case 'any':
      case 'unknown':
        return UNKNOWN;
      case 'custom': {
        const { name } = (schema._zod.bag.Class ?? {}) as { name?: string };
        if (name === 'Uint8Array' || name === 'Buffer') return scalar(name === 'Buffer' ? 'buffer' : 'bytes');
        return refuse(
          site,
          `${name ? `an instance of ${name}` : 'a custom schema'} has no stored form`,
          'Give it one with stored(schema, z.codec(…)).',
        );
      }
      case 'enum':
      case 'literal':
        return literalsOf([...(schema._zod.values ?? [])].filter((value) => value !== undefined));
      case 'lazy':
        if (isJson(schema)) return { kind: 'dynamic', input: 'kw.Json', output: 'kw.Json' };
        return this.#type(wrappedBy(schema) as $ZodType, place);
      case 'default':
      case 'catch': {
        const inner = this.#type(definition.innerType, place);
        if (inner.kind === 'date' && inner.form === 'epochSeconds') {
          refuse(
            site,
            `zod does not check this ${definition.type}, so it would keep its milliseconds`,
            `Put it inside, as in stored(z.date().${definition.type}(…), 'epochSeconds').`,
          );
        }
        return inner;
      }
      case 'optional':
      case 'prefault':
      case 'nonoptional':
        return this.#type(definition.innerType, place);
      case 'readonly':
        return { ...this.#type(definition.innerType, place), readonly: true };
      case 'nullable': {
        const inner = this.#type(definition.innerType, place);
        return { ...inner, nullable: true, input: `${inner.input} | null` };
      }
      case 'array':
        return listOf(this.#element(definition.element, into(place, null)));
      case 'set': {
        const element = this.#element(definition.valueType, into(place, null));
        if (!scalarType(element) || element.nullable)
          refuse(site, 'a set holds only strings, numbers, dates or binary', 'Use z.array for other elements.');
        return { kind: 'set', element, input: `ReadonlySet<${element.input}>` };
      }
      case 'map': {
        const key = this.#element(definition.keyType, into(place, ''));
        const element = this.#element(definition.valueType, into(place, null));
        return { kind: 'map', key, element, input: `ReadonlyMap<${key.input}, ${element.input}>` };
      }
      case 'tuple':
        return this.#tuple(definition, place);
      case 'record':
        return this.#record(definition, place);
      case 'object': {
        const { shape, catchall } = definition;
        const isOpen = catchall && definitionOf(catchall).type !== 'never';
        return objectOf(
          Object.entries(shape).map(([name, field]) => this.#field(name, field, into(place, name, within(site, name)))),
          isOpen ? this.#type(catchall, into(place, null)) : undefined,
        );
      }
      case 'union': {
        const options = definition.options.filter(
          (each) => !['undefined', 'void', 'never'].includes(each._zod.def.type),
        );
        return unionOf(options.map((option) => this.#type(option, place)));
      }
      case 'intersection':
        return intersectionOf(this.#type(definition.left, place), this.#type(definition.right, place), site);
      case 'pipe': {
        const output = isCodec(schema)
          ? (attempt(() => this.#type(definition.out, place)) ?? this.#converted(schema, place))
          : this.#type(definition.out, place);
        return { ...output, input: this.#input(definition.in, place), whole: true };
      }
      case 'transform':
        return (
          this.source.typeAt(this.entity.name, place.steps)?.type ??
          refuse(
            site,
            'the type that this transform gives is not known to be a scalar or a list of scalars',
            'Follow it with .pipe(z.object({ … })) or the like, or use z.codec.',
          )
        );
      default:
        return refuse(site, `z.${definition.type} cannot be stored`, 'Leave it out, or convert it with stored().');
    }
  }

  #input(schema: $ZodType, place: Place): string {
    const definition = definitionOf(schema);
    if (definition.type === 'pipe') return this.#input(definition.in, place);
    const type = definition.type === 'transform' ? undefined : attempt(() => this.#type(schema, place));
    // Only the recursive types that are stored get declarations.
    return type && definitionsIn([type]).size === 0 ? type.input : 'unknown';
  }

  #element(schema: $ZodType, place: Place): ValueType {
    const type = this.#type(schema, place);
    if (type.kind !== 'dynamic' && this.#mayBeAbsent(schema, place))
      refuse(place.site, 'an element cannot be undefined', 'Use .nullable() for gaps.');
    return type;
  }

  #tuple(definition: $ZodTupleDef, place: Place): ValueType {
    const required = definition.items.findLastIndex((item) => item._zod.optout !== 'optional') + 1;
    const items = definition.items.map((item, position) =>
      position < required
        ? this.#element(item, into(place, `${position}`))
        : this.#type(item, into(place, `${position}`)),
    );
    const parts = {
      items,
      required,
      ...(definition.rest && { rest: this.#element(definition.rest, into(place, null)) }),
    };
    return { kind: 'tuple', ...parts, input: `readonly ${tupleText(parts, ({ input }) => input)}` };
  }

  #record({ keyType, valueType, mode, partial }: $ZodRecordDef & { partial?: boolean }, place: Place): ValueType {
    // A loose record lets any value through under the keys that it does not know.
    if (mode === 'loose') return { ...objectOf([], UNKNOWN), whole: true };
    const keys = definitionOf(keyType).type === 'pipe' ? undefined : keyType._zod.values;
    if (!keys) return objectOf([], this.#type(valueType, into(place, null)));
    const fields = [...keys].map(String).map((name) => this.#field(name, valueType, into(place, name)));
    return objectOf(
      partial
        ? fields.map((field) => ({ ...field, optional: true, inputOptional: true, fallback: undefined }))
        : fields,
    );
  }
}

function attempt(describe: () => ValueType): ValueType | undefined {
  try {
    return describe();
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

function acceptsNull(schema: $ZodType): true | undefined {
  const wrapped = wrappedBy(schema);
  return definitionOf(schema).type === 'nullable' || (wrapped && acceptsNull(wrapped));
}
