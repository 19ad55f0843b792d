export type Printable = number | { toString(): string } | readonly Printable[];

/** The text that `cute::print` gives. */
export function format(value: Printable): string {
  if (typeof value === 'number') return `_${value}`;
  return Array.isArray(value) ? `(${value.map(format).join(',')})` : value.toString();
}

/** Such as "3 modes". */
export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? '' : 's'}`;
}
