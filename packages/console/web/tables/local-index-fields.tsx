import type { AttributeDefinition } from '@keyweave/core/engine/table-operations';
import { Plus, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { type Binding, membersOf } from '../lib/use-values.ts';
import { Input } from '../ui/inputs.tsx';
import { KeyField, NO_KEY } from './key-fields.tsx';
import { EVERYTHING, type ProjectionDraft, ProjectionFields } from './projection-fields.tsx';

export interface LocalIndexDraft {
  name: string;
  sort: AttributeDefinition;
  holds: ProjectionDraft;
}

export function LocalIndexFields({ value: indexes, onChange }: Binding<LocalIndexDraft[]>): VNode {
  const add = (): void => onChange([...indexes, { name: '', sort: NO_KEY, holds: EVERYTHING }]);
  return (
    <div class="tests">
      {indexes.map((value, position) => {
        const bind = membersOf({ value, onChange: (index) => onChange(indexes.with(position, index)) });
        const remove = (): void => onChange(indexes.toSpliced(position, 1));
        return (
          <div key={position} class="row spread">
            <Input required label="Local index name" {...bind('name')} />
            <KeyField label="Its sort key" {...bind('sort')} />
            <ProjectionFields {...bind('holds')} />
            <button type="button" class="icon" aria-label={`Remove local index ${position + 1}`} onClick={remove}>
              <X />
            </button>
          </div>
        );
      })}
      <button type="button" class="add" onClick={add}>
        <Plus /> Add local index
      </button>
    </div>
  );
}
