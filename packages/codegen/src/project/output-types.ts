import { type Node, Project, type Type, ts } from 'ts-morph';
import { listOf, literalsOf, NULL_TYPE, scalar, unionOf } from '../schema/combine.ts';
import type { InferredType, Steps } from '../schema/model-source.ts';
import type { ValueType } from '../schema/value-type.ts';
import { Declarations } from './declarations.ts';

const BRAND_PROPERTY = /^__@\$brand@/;

/** The types of entities' items, from TypeScript's checker. That takes seconds, so only brands and transforms use it. */
export class OutputTypes {
  readonly #project: Project;
  readonly #declarations: Declarations;

  constructor(files: readonly string[]) {
    const tsConfigFilePath = ts.findConfigFile(files[0] as string, ts.sys.fileExists);
    this.#project = new Project({
      ...(tsConfigFilePath && { tsConfigFilePath }),
      skipAddingFilesFromTsConfig: true,
      compilerOptions: {
        strict: true,
        allowJs: true,
        types: [],
        lib: ['lib.es2023.d.ts'],
        module: ts.ModuleKind.Preserve,
        moduleResolution: ts.ModuleResolutionKind.Bundler,
      },
    });
    this.#declarations = new Declarations(files.map((file) => this.#project.addSourceFileAtPath(file).compilerNode));
  }

  typeAt(entity: string, steps: Steps): InferredType | undefined {
    const found = this.#typesAt(entity, steps);
    const present = found.filter((type) => !type.isUndefined());
    return present.length === 0 ? undefined : { type: valueTypeOf(present), optional: present.length < found.length };
  }

  /** The brands that every possible value there has. */
  brandsAt(entity: string, steps: Steps): string[] {
    const call = this.#callOf(entity);
    const [first = [], ...others] = this.#typesAt(entity, steps)
      .filter((type) => !type.isNull() && !type.isUndefined())
      .map((type) => {
        const brand = type.getProperties().find((property) => BRAND_PROPERTY.test(property.getEscapedName()));
        return (brand?.getTypeAtLocation(call as Node).getProperties() ?? []).map((name) => name.getName());
      });
    return first.filter((name) => others.every((brands) => brands.includes(name))).sort();
  }

  #callOf(name: string): Node | undefined {
    const call = this.#declarations.callOf({ kind: 'entity', name, path: [] });
    // The closing parenthesis belongs to no other call, even in a chain of them.
    return (
      call &&
      this.#project
        .getSourceFile(call.getSourceFile().fileName)
        ?.getDescendantAtPos(call.end - 1)
        ?.getParent()
    );
  }

  #typesAt(entity: string, steps: Steps): Type[] {
    const call = this.#callOf(entity);
    if (!call) return [];
    const inside = (type: Type, step: string | null): Type | undefined =>
      step === null
        ? (type.getNumberIndexType() ?? type.getStringIndexType() ?? type.getTypeArguments().at(-1))
        : type.getProperty(step)?.getTypeAtLocation(call);
    return ['schema', '_zod', 'output', ...steps].reduce(
      (types: Type[], step) => types.flatMap((type) => inside(type, step) ?? []).flatMap(optionsOf),
      [call.getType()],
    );
  }
}

function optionsOf(type: Type): Type[] {
  return type.isUnion() ? type.getUnionTypes() : [type];
}

/** Objects are left out: a field added to one later would change no schema, and so be dropped unnoticed. */
function valueTypeOf(options: readonly Type[], depth = 0): ValueType | undefined {
  const types = options.map((option): ValueType | undefined => {
    const type = option.getIntersectionTypes()[0] ?? option;
    if (type.isNull()) return NULL_TYPE;
    if (type.isString() || type.isTemplateLiteral()) return scalar('text');
    if (type.isNumber()) return scalar('number');
    if (type.isBigInt()) return scalar('bigint');
    if (type.isBooleanLiteral()) return scalar('boolean');
    if (type.isStringLiteral() || type.isNumberLiteral()) return literalsOf([type.getLiteralValue()]);
    if (type.getSymbol()?.getName() === 'Date') return scalar('date');
    const element = depth < 4 && type.isArray() ? type.getNumberIndexType() : undefined;
    const elementType = element && valueTypeOf(optionsOf(element), depth + 1);
    return elementType && listOf(elementType);
  });
  return types.includes(undefined) ? undefined : unionOf(types as ValueType[]);
}
