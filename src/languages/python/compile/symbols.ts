import { declarationsIn } from '../syntax/assigned.ts';
import type { Definition, Expr, Statement } from '../syntax/ast.ts';
import type { Code } from './code.ts';

/** Where a name lives, as seen from some code. `depth` counts the scopes between the two. */
export type Address =
  | { readonly kind: 'argument' | 'slot'; readonly depth: number; readonly index: number }
  | { readonly kind: 'global'; readonly index: number }
  | { readonly kind: 'class' };

/** A `fragment` is a paste of lines from inside a function. */
type Kind = 'module' | 'class' | 'function' | 'fragment' | 'comprehension' | 'input';

/** The names of a module, a class body, a function or a comprehension, as its text gives them. */
export class Symbols {
  /** Of a function, its variables. Of a module, the global names that its compiled code has used so far. */
  readonly slots = new Map<string, number>();
  /** The parameters that nothing assigns. They need no variable, and are read from the call's arguments. */
  readonly args = new Map<string, number>();
  readonly module: Symbols;
  private global: ReadonlySet<string> | undefined = undefined;
  private nonlocal: ReadonlySet<string> | undefined = undefined;
  /** Annotations and inputs, which are compiled only if something asks for them. */
  late: Map<Expr, Code> | undefined = undefined;

  constructor(
    readonly kind: Kind,
    /** Library code leaves no trace of its own: what it does is put down to the user's line that called it. */
    readonly isLibrary: boolean,
    readonly parent?: Symbols,
  ) {
    this.module = parent?.module ?? this;
  }

  /** Whether it is the user's code, compiled as part of the library. */
  get isFolded(): boolean {
    return this.isLibrary && !this.module.isLibrary && this.kind !== 'input';
  }

  inner(
    kind: Kind,
    body: readonly Statement[],
    definition?: Pick<Definition, 'params' | 'captures'>,
    isLibrary = this.isLibrary,
  ): Symbols {
    const inner = new Symbols(kind, isLibrary, this);
    const { bound, global, nonlocal, shared } = declarationsIn(body);
    [inner.global, inner.nonlocal] = [global, nonlocal];
    if (kind === 'class') return inner;
    for (const name of definition?.captures ?? []) bound.add(name);
    definition?.params.forEach(({ name }, i) =>
      bound.has(name) || shared.has(name) ? inner.slotOf(name) : inner.args.set(name, i),
    );
    for (const name of bound) if (!global.has(name) && !nonlocal.has(name)) inner.slotOf(name);
    return inner;
  }

  slotOf(name: string): number {
    const { slots } = this;
    return slots.get(name) ?? slots.set(name, slots.size).size - 1;
  }

  /** A function does not see the names of the class that it is written in. */
  find(name: string, depth = 0): Address {
    const { kind, parent, module } = this;
    if (!parent || this.global?.has(name)) return { kind: 'global', index: module.slotOf(name) };
    if (kind === 'class' && depth === 0 && !this.nonlocal?.has(name)) return { kind: 'class' };
    const [argument, slot] = [this.args.get(name), this.slots.get(name)];
    if (argument !== undefined) return { kind: 'argument', depth, index: argument };
    return slot === undefined ? parent.find(name, depth + 1) : { kind: 'slot', depth, index: slot };
  }
}
