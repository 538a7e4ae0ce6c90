import type { PatternOutline } from '@keyweave/core/model/outline';
import type { VNode } from 'preact';
import type { FieldInfo } from '../../src/protocol.ts';
import { Filters, KeyTests } from '../items/test-rows.tsx';
import { useAskedValues } from '../lib/use-values.ts';
import { Form } from '../ui/form.tsx';
import { Checkbox } from '../ui/inputs.tsx';
import { fieldNames, newQuestion, type PatternQuestion, toRequest } from './pattern-question.ts';

interface Props {
  pattern: PatternOutline;
  fields: FieldInfo[];
  asked: PatternQuestion | undefined;
  onRun(question: PatternQuestion): void;
}

export function PatternForm({ pattern, fields, asked, onRun }: Props): VNode {
  const [question, bind] = useAskedValues(asked ?? newQuestion(pattern, fields));
  const run = (): void => {
    // What cannot be a request is refused here, beside what was typed.
    toRequest(pattern, question);
    onRun(question);
  };
  return (
    <Form reads submit="Run" action={run} beside={<Checkbox label="Descending" {...bind('descending')} />}>
      <KeyTests {...bind('keys')} partition={fieldNames(pattern.partition)} fields={fields} />
      {!pattern.isCollection && <Filters {...bind('filters')} fields={fields} />}
    </Form>
  );
}
