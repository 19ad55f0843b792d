import { greatest } from 'd3';
import type { Binding, Report } from '../machine/report.ts';

// Which binding is meant: by a place in the text, or when nothing has been chosen.

export function isUnnamed(binding: Binding): boolean {
  return binding.role === 'expression' || binding.role === 'print';
}

// CuTe's convention: tAsA is the partition "tA" of the tensor "sA".
const partitionName = /^t[A-Z]\w*?[gsrcp][A-Z]|^thr_/;

/** `launch` is the one to prefer. */
export function firstChoice(bindings: readonly Binding[], launch?: number): Binding | undefined {
  const drawable = bindings.filter((binding) => binding.drawable);
  const partitions = drawable.filter((binding) => binding.kind === 'tensor' && partitionName.test(binding.name));
  return (
    drawable.find((binding) => binding.role === 'print') ??
    partitions.find((binding) => binding.launch === launch) ??
    partitions.find((binding) => binding.launch !== null) ??
    partitions[0] ??
    drawable.at(-1) ??
    bindings.at(-1)
  );
}

/** A declaration has a binding for each launch and call path. The higher this is, the nearer to `context`'s. */
export function contextScore(binding: Binding, context: Binding | undefined): number {
  if (!context) return 0;
  const shared = binding.callers.findIndex((caller, i) => caller.line !== context.callers[i]?.line);
  return 100 * Number(binding.launch === context.launch) + (shared < 0 ? binding.callers.length : shared);
}

export interface Cursor {
  readonly line: number;
  readonly column?: number;
  readonly word?: string;
}

/** The nearest declaration of the word at or above the line; failing that, the nearest below. */
export function namedAt(report: Report, { line, word }: Cursor, context?: Binding): Binding | undefined {
  const named = report.bindings.filter((binding) => binding.name === word && !isUnnamed(binding));
  const nearest = greatest(named, (binding) => (binding.line <= line ? binding.line : -binding.line));
  return greatest(
    named.filter((binding) => binding.line === nearest?.line),
    (binding) => contextScore(binding, context),
  );
}

/** What the word under the cursor names, else what its line declares, if either has a picture. */
export function drawableAt(report: Report, cursor: Cursor, context?: Binding): Binding | undefined {
  const named = namedAt(report, cursor, context);
  if (named?.drawable && named.line <= cursor.line) return named;
  const onLine = report.bindings.filter((b) => b.drawable && b.line <= cursor.line && cursor.line <= b.endLine);
  return greatest(onLine, (binding) => contextScore(binding, context) - 1000 * (binding.endLine - binding.line));
}

/** With no name: what the program prints, or else its last picture; or simply its last value. */
export type Fallback = 'picture' | 'last';

/** By name, a kernel's value comes before the host's. */
export function bindingNamed(
  bindings: readonly Binding[],
  name: string | undefined,
  fallback: Fallback,
): Binding | undefined {
  const named = bindings.filter((binding) => binding.name === name);
  if (name !== undefined)
    return (
      named.find(({ launch, drawable }) => drawable && launch !== null) ??
      named.find(({ drawable }) => drawable) ??
      named[0]
    );
  const pictured = bindings.find(({ role }) => role === 'print') ?? bindings.findLast(({ drawable }) => drawable);
  return (fallback === 'picture' && pictured) || bindings.at(-1);
}

export function noSuchValue({ bindings }: Report, name: string | undefined): string {
  const choices = [...new Set(bindings.filter(({ drawable }) => drawable).map((binding) => binding.name))];
  return `There is no value${name === undefined ? '' : ` named ${name}`}. Those with pictures: ${choices.join(', ') || 'none'}`;
}
