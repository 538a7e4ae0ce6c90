/** A message with one full stop, so that another can follow it. */
export function asSentence(message: string): string {
  return message.replace(/\.?$/, '.');
}
