import { getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import { valuesEqual } from '@keyweave/core/values/compare';
import type { VNode } from 'preact';
import { toDraft } from '../lib/drafts.ts';
import { Scroller } from './layout.tsx';

/** An item before and after, with what changed marked. */
export function Difference({
  before = {},
  after = {},
}: {
  before?: Item | undefined;
  after?: Item | undefined;
}): VNode {
  const rows = [...new Set([...Object.keys(before), ...Object.keys(after)])].map((name) => {
    const [was, is] = [getOwn(before, name), getOwn(after, name)];
    const [wasText, isText] = [was, is].map((value) => value && (value.NULL ? 'null' : toDraft(value).text));
    const isSame = valuesEqual(was, is);
    return (
      <tr key={name}>
        <th scope="row">{name}</th>
        <td>{isSame ? wasText : was && <del>{wasText}</del>}</td>
        <td>{isSame ? isText : is && <ins>{isText}</ins>}</td>
      </tr>
    );
  });
  return (
    <Scroller label="Before and after">
      <table class="difference">
        <thead>
          <tr>
            <th>Attribute</th>
            <th>Before</th>
            <th>After</th>
          </tr>
        </thead>
        <tbody>{rows}</tbody>
      </table>
    </Scroller>
  );
}
