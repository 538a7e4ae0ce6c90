import type { Projection } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { type Binding, membersOf } from '../lib/use-values.ts';
import { Input, Select } from '../ui/inputs.tsx';

export const PROJECTIONS = { ALL: 'All attributes', KEYS_ONLY: 'Keys only', INCLUDE: 'Keys and some attributes' };

export interface ProjectionDraft {
  type: Projection['ProjectionType'];
  included: string;
}

export const EVERYTHING: ProjectionDraft = { type: 'ALL', included: '' };

export function projection({ type, included }: ProjectionDraft): Projection {
  const NonKeyAttributes = included.split(',').flatMap((name) => name.trim() || []);
  return { ProjectionType: type, ...(type === 'INCLUDE' && { NonKeyAttributes }) };
}

export function ProjectionFields(props: Binding<ProjectionDraft>): VNode {
  const bind = membersOf(props);
  return (
    <>
      <Select label="It holds" options={PROJECTIONS} {...bind('type')} />
      {props.value.type === 'INCLUDE' && <Input required label="Attributes" placeholder="a, b" {...bind('included')} />}
    </>
  );
}
