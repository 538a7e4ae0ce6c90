import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { EditorOptions } from './codemirror.ts';
import { Problem } from './feedback.tsx';

/** It owns its text from the first `value` on. To replace the text, give it another `key`. */
export function Editor(options: EditorOptions): VNode {
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(options);
  latest.current = options;
  const queryFn = async (): Promise<typeof import('./codemirror.ts').createEditor> =>
    (await import('./codemirror.ts')).createEditor;
  const { data: createEditor, error } = useQuery({ queryKey: ['editor'], queryFn });
  useLayoutEffect(() => {
    const onChange = options.onChange && ((text: string): void => latest.current.onChange?.(text));
    const view = createEditor?.(host.current as HTMLElement, { ...latest.current, onChange });
    return () => view?.destroy();
  }, [createEditor]);
  return error ? <Problem error={error} /> : <div ref={host} class={`editor ${options.language}`} />;
}
