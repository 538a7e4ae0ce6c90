import type { UseQueryResult } from '@tanstack/preact-query';
import { CircleAlert, Info, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { Refusal } from '../lib/api.ts';
import { inWords } from '../lib/format.ts';

export function Problem({ error }: { error: Error | null | undefined }): VNode | null {
  if (!error) return null;
  return (
    <div class="notice problem" role="alert">
      <CircleAlert />
      <p>
        {error instanceof Refusal && <strong>{error.code}: </strong>}
        {error.message}
      </p>
    </div>
  );
}

export function Note({ children }: { children: ComponentChildren }): VNode {
  return (
    <div class="notice">
      <Info />
      <p>{children}</p>
    </div>
  );
}

export function Empty(props: { icon: LucideIcon; title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <props.icon />
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

/** A refresh that fails leaves what was loaded in place, and with it whatever was typed. */
export function Loaded<Data>(props: { query: UseQueryResult<Data>; children(data: Data): ComponentChildren }): VNode {
  const { data, error } = props.query;
  return (
    <>
      <Problem error={error} />
      {data !== undefined && props.children(data)}
      {data === undefined && !error && (
        <p class="loading" role="status">
          Loading…
        </p>
      )}
    </>
  );
}

export function Status({ value }: { value: string }): VNode {
  const isWell = ['ACTIVE', 'AVAILABLE', 'ENABLED'].includes(value);
  return <span class={`badge ${isWell ? 'good' : 'busy'}`}>{inWords(value)}</span>;
}
