import type { VNode } from 'preact';
import { useOverview } from '../lib/queries.ts';

const HUES = [255, 155, 55, 325, 205, 20, 110, 290];

/** Gives the style that colours an element as an entity's. */
export function useEntityStyle(): (entity: string | undefined) => Record<string, number> {
  const names = useOverview().model.flatMap(({ entities }) => entities.map(({ name }) => name));
  return (entity) => {
    const position = names.indexOf(entity ?? '');
    const lap = Math.floor(position / HUES.length);
    return { '--hue': (HUES[position % HUES.length] ?? 0) + lap * 17, '--tint': position < 0 ? 0 : 1 };
  };
}

export function EntityTag({ name }: { name: string | undefined }): VNode {
  return (
    <span class="entity tag" style={useEntityStyle()(name)}>
      {name ?? 'No entity'}
    </span>
  );
}
