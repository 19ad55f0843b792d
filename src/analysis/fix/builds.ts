import { run } from '../../entries/run.ts';
import { spell } from '../../languages/cpp/syntax/token.ts';
import type { Outcome } from '../../machine/outcome.ts';
import { drain } from '../../machine/signals.ts';
import type { Trace } from '../../machine/trace.ts';
import { scalarType } from '../../numerics/scalar-type.ts';
import type { Program as Runnable } from '../execution/size.ts';
import { footprintsOf, whyTooLarge } from './footprint.ts';
import { isKernel } from './names.ts';
import { parametersOf } from './sizes.ts';
import type { Program } from './subject.ts';

// A macro that a condition asks for while it is not defined is there to be set by -D.

const MOST_BUILDS = 12;
/** No array in shared memory has a longer side. */
const MOST_ELEMENTS = 2 ** 18;

export const inspected = ({ text, options, include }: Runnable): Outcome =>
  drain(run(text, options, 'inspect', include));

export function traceWith({ options, ...rest }: Runnable, define: string): Trace {
  return inspected({ ...rest, options: { ...options, defines: [...(options.defines ?? []), define] } }).trace;
}

const bytesOf = (trace: Trace): number => footprintsOf(trace).reduce((sum, { total }) => sum + total, 0);

/** A macro with no value is a switch, which is off. */
function othersFor(value: string | undefined): string[] {
  if (value === undefined) return ['1'];
  if (scalarType(value)) return ['short', 'float4'].filter((type) => type !== value);
  const n = numberIn(value);
  return (n === 0 ? [1] : [n / 2, 2 * n, 4 * n]).filter(Number.isInteger).map(String);
}

const numberIn = (value = ''): number => Number(/^\(?(\d+)[uUlL]*\)?$/.exec(value)?.[1]);

/** The program under other -D options than those of the run. */
export class Builds {
  private readonly traces = new Map<string, Trace | undefined>();

  constructor(
    private readonly program: Program,
    private readonly runnable: Runnable,
    private readonly present: Trace,
  ) {}

  /** The macros that may be set for these files, or for those that define the sizes in their kernels, with their values. */
  private macrosOf(edited: readonly string[]): Map<string, string | undefined> {
    const { program, runnable } = this;
    const { source } = program;
    if (!source.macros) return new Map();
    const { defined, unset } = source.macros;
    const users = [...source.all('function').filter(isKernel), ...source.all('launch')];
    const sizes = users.flatMap((node) => (edited.includes(node.span.file) ? parametersOf(program, node) : []));
    const files = new Set([...edited, ...sizes.map((name) => defined.get(name)?.body.at(0)?.file)]);
    const given = (runnable.options.defines ?? []).map((define) => /^\w*/.exec(define)?.[0] ?? '');
    const valueOf = (name: string): string | undefined => {
      const macro = defined.get(name);
      return macro && spell(macro.body);
    };
    const names = [...given, ...unset.flatMap(({ text, file }) => (files.has(file) ? text : []))];
    return new Map(names.map((name) => [name, valueOf(name)]));
  }

  /** Undefined for a build in which the program fails already. */
  traceOf(define: string): Trace | undefined {
    if (!this.traces.has(define)) {
      const trace = traceWith(this.runnable, define);
      const fails =
        trace.diagnostics.some(({ severity }) => severity === 'error') ||
        whyTooLarge(this.program, footprintsOf(trace)) !== undefined;
      this.traces.set(define, fails ? undefined : trace);
    }
    return this.traces.get(define);
  }

  /** Each is a -D option under which these files are another program. Each macro gets a first value before any gets a second. */
  others(files: readonly string[]): string[] {
    return [...this.macrosOf(files)]
      .flatMap(([name, value]) => othersFor(value).map((other, turn) => ({ turn, define: `${name}=${other}` })))
      .sort((a, b) => a.turn - b.turn)
      .slice(0, MOST_BUILDS)
      .map(({ define }) => define);
  }

  /** For each macro that shared memory grows with, the largest value at which the program still builds and launches. */
  *largest(files: readonly string[]): Generator<string> {
    for (const [name, value] of this.macrosOf(files)) {
      const first = numberIn(value);
      const traceAt = (n: number): Trace | undefined => (n > MOST_ELEMENTS ? undefined : this.traceOf(`${name}=${n}`));
      if (!(first > 0)) continue;
      const other = traceAt(2 * first) ?? (first % 2 === 0 ? traceAt(first / 2) : undefined);
      if (other && bytesOf(other) === bytesOf(this.present)) continue;
      let most = first;
      while (traceAt(2 * most)) most *= 2;
      // Large steps come first, so that a value stays a multiple of what the program may ask for.
      for (let step = 2 ** Math.floor(Math.log2(most)); step >= 1; step /= 2) if (traceAt(most + step)) most += step;
      if (most > first) yield `${name}=${most}`;
    }
  }
}
