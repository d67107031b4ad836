/** `work`, which must be pure, but not done again while it is given the same text as last time. */
export function rememberingLast<T>(work: (text: string) => T): (text: string) => T {
  let last: { text: string; result: T } | undefined;
  return (text) => {
    if (!last || last.text !== text) last = { text, result: work(text) };
    return last.result;
  };
}
