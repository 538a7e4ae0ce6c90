import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';

interface Titled {
  title: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, about, actions, children }: Titled): VNode {
  useEffect(() => {
    document.title = `${title} · Keyweave`;
  }, [title]);
  return (
    <>
      <header class="heading">
        <div>
          <h1>{title}</h1>
          {about && <p>{about}</p>}
        </div>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </>
  );
}

export function Card({ title, about, actions, wide, children }: Titled & { wide?: boolean }): VNode {
  return (
    <section class={wide ? 'card wide' : 'card'} aria-label={title}>
      <header class="heading">
        <div>
          <h2>{title}</h2>
          {about && <p>{about}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export function Facts({ facts, large }: { facts: Record<string, ComponentChildren>; large?: boolean }): VNode {
  return (
    <dl class={large ? 'facts large' : 'facts'}>
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What may be wider than the page. It takes focus, so that the arrow keys can scroll it. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <figure class="scroller" tabIndex={0} aria-label={label}>
      {children}
    </figure>
  );
}

/** A column whose name starts with `#` holds figures, and one named `Actions` holds buttons. */
export function Grid({
  label,
  columns,
  rows,
}: {
  label: string;
  columns: string[];
  rows: ComponentChildren[][];
}): VNode {
  const classes = columns.map((name) => (name.startsWith('#') || name === 'Actions' ? 'end' : undefined));
  return (
    <Scroller label={label}>
      <table>
        <thead>
          <tr>
            {columns.map((name, column) => (
              <th key={name} class={classes[column]}>
                <span class={name === 'Actions' ? 'unseen' : undefined}>{name.replace(/^#/, '')}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={classes[column]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
