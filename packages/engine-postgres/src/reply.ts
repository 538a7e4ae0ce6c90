/** JSON text that goes into a reply as it is. */
export class Json<Value> {
  declare readonly represents: Value;
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  static list<Value>(elements: readonly Json<Value>[]): Json<Value[]> {
    return new Json(`[${elements.map((element) => element.text).join(',')}]`);
  }

  /** Members that are `undefined` are left out. */
  static object<Value>(members: Reply<Value>): Json<Value> {
    let text = '';
    for (const name of Object.keys(members)) {
      const value = members[name as keyof Value];
      if (value === undefined) continue;
      const valueText = value instanceof Json ? value.text : JSON.stringify(value);
      text += `${text === '' ? '' : ','}${JSON.stringify(name)}:${valueText}`;
    }
    return new Json(`{${text}}`);
  }
}

/** An operation's output, any member of which may already be JSON text. */
export type Reply<Output> = { [Member in keyof Output]: Output[Member] | Json<NonNullable<Output[Member]>> };
