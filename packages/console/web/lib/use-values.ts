import { useLayoutEffect, useState } from 'preact/hooks';

export interface Binding<Value> {
  value: Value;
  onChange(value: Value): void;
}

export type Bind<Values> = <Name extends keyof Values>(name: Name) => Binding<Values[Name]>;

/** Binds inputs to the members of a value that is itself bound. */
export function membersOf<Values>({ value, onChange }: Binding<Values>): Bind<Values> {
  return (name) => ({ value: value[name], onChange: (member) => onChange({ ...value, [name]: member }) });
}

/** A form's values, which stay as they are typed whatever becomes of a request. */
export function useValues<Values>(initial: Values | (() => Values)): [Values, Bind<Values>, (all: Values) => void] {
  const [values, setValues] = useState(initial);
  const bind: Bind<Values> = (name) => ({
    value: values[name],
    onChange: (member) => setValues((current) => ({ ...current, [name]: member })),
  });
  return [values, bind, setValues];
}

/** The values of a form whose question is in the address, which the browser's Back can change. */
export function useAskedValues<Values>(asked: Values): ReturnType<typeof useValues<Values>> {
  const form = useValues(asked);
  useLayoutEffect(() => form[2](asked), [JSON.stringify(asked)]);
  return form;
}
