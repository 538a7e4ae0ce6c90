/** For a pure function of a part of the intermediate form, which never changes once it is made. */
export function remembered<Part extends object, Result>(work: (part: Part) => Result): (part: Part) => Result {
  const results = new WeakMap<Part, Result>();
  return (part) => {
    if (!results.has(part)) results.set(part, work(part));
    return results.get(part) as Result;
  };
}
