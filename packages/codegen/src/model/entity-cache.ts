import type { EntityModel } from '@keyweave/core/model/define-table';
import type { ModelSource } from '../schema/model-source.ts';
import { declarationSignature } from './declaration-signature.ts';
import type { EntityIr } from './ir.ts';

/** Whether another version of the source gives the answer that one question got. */
type Answer = (source: ModelSource) => boolean;

function recording(source: ModelSource, answers: Answer[]): ModelSource {
  const ask = <Result>(question: (source: ModelSource) => Result): Result => {
    const result = question(source);
    const text = JSON.stringify(result);
    answers.push((other) => JSON.stringify(question(other)) === text);
    return result;
  };
  return {
    docOf: (site) => ask((each) => each.docOf(site)),
    typeAt: (entity, steps) => ask((each) => each.typeAt(entity, steps)),
    brandsAt: (entity, steps) => ask((each) => each.brandsAt(entity, steps)),
  };
}

/** Keeps entities as they were read, from one load of a model to the next. One whose declaration holds a function is read each time. */
export class EntityCache {
  readonly #known = new Map<string, { signature: string; answers: Answer[]; read: EntityIr }>();

  get(
    { name, options, table }: EntityModel,
    exportName: string | undefined,
    source: ModelSource,
    read: (source: ModelSource) => EntityIr,
  ): EntityIr {
    const signature = declarationSignature([table.name, table.options, exportName, options]);
    const known = this.#known.get(name);
    if (known?.signature === signature && known.answers.every((holds) => holds(source))) return known.read;
    const answers: Answer[] = [];
    const fresh = read(recording(source, answers));
    this.#known.set(name, { signature, answers, read: fresh });
    return fresh;
  }
}
