import type { Exits } from '../../../machine/branch.ts';
import type { Value } from '../../../machine/value.ts';
import type { Reason } from '../../../tensor/cause.ts';
import type { Expr } from '../syntax/ast.ts';
import { Names } from './names.ts';
import type { Symbols } from './symbols.ts';
import { type Class, type Closure, type Module, UNBOUND, Variable } from './value.ts';

const OUTSIDE_LOOPS: Exits = {};

/** How a generator and the code that resumes it hand each other values. */
export interface Mailbox {
  yielded?: Value;
  sent?: Value;
  thrown?: Error;
}

/** One run of a function, a class body or a module. */
export class Frame {
  exits = OUTSIDE_LOOPS;
  result: Value | undefined = undefined;
  /** What it may have returned earlier, under a condition that was not known. */
  doubt: { readonly value: Value; readonly reason: Reason } | undefined = undefined;
  mailbox: Mailbox | undefined = undefined;
  /** The exception that an `except` block is handling. */
  handling: Error | undefined = undefined;

  constructor(
    /** What `Binding.scope` says. */
    readonly name: string,
    readonly file: string,
    readonly isLibrary: boolean,
    /** Whether the DSL rewrites its `if`, `for` and `while` into branches and loops of the compiled code. */
    readonly isJit = false,
    readonly closure?: Closure,
    readonly self?: Value,
  ) {}
}

const NO_VALUES: readonly never[] = [];

/** The variables of one run of the code that `symbols` describes. */
export class Scope {
  /** For a module, it caches where each global name was found, which may be among the built-in ones. */
  slots: (Variable | undefined)[];
  readonly module: NamedScope;

  constructor(
    readonly symbols: Symbols,
    readonly frame: Frame,
    /** For a module, that of the built-in names. */
    readonly parent: Scope | undefined,
    /** As for a `Cell`. */
    readonly threads: number,
    readonly args: readonly Value[] = NO_VALUES,
  ) {
    const { size } = symbols.slots;
    this.slots = size === 0 && symbols.parent ? (NO_VALUES as never[]) : new Array<Variable | undefined>(size);
    this.module = symbols.parent && parent ? parent.module : (this as Scope as NamedScope);
  }

  /** The body of a run-time branch or loop. As in the DSL, a name that is first assigned there ends with it. */
  region(threads: number): Scope {
    const region = new Scope(this.symbols, this.frame, this.parent, threads, this.args);
    region.slots = this.slots.slice();
    return region;
  }
}

/** That of a module or a class body, whose variables are attributes too. */
export class NamedScope extends Scope {
  readonly names = new Names();
  /** Of a class body. */
  readonly annotations = new Map<string, Expr>();
  type: Class | undefined = undefined;
  docstring: string | undefined = undefined;
  /** Of a module: declares a name that is worked out only once it is asked for, if it is one. */
  onDemand: ((name: string) => void) | undefined = undefined;
  /** Of a module: the names that `onDemand` still has to declare, where they can be listed. */
  awaited: ReadonlyMap<string, unknown> | undefined = undefined;
  /** Of a module: those of which it has imported every name. */
  readonly starred: Module[] = [];

  constructor(symbols: Symbols, frame: Frame, parent: Scope | undefined, threads: number) {
    super(symbols, frame, parent, threads);
    if (symbols.kind === 'module')
      this.names.onNew = (variable) => {
        const index = symbols.slots.get(variable.name);
        if (index !== undefined) this.slots[index] = variable;
      };
  }

  declare(name: string, value: Value): void {
    const known = this.names.get(name);
    if (known) known.value = value;
    else this.names.add(new Variable(name, value, this.threads));
  }

  own(name: string): Variable | undefined {
    return this.names.get(name) ?? (this.onDemand?.(name), this.names.get(name));
  }

  /** Of a module: its own variable, or else the built-in one. */
  find(name: string): Variable | undefined {
    const own = this.own(name);
    return own && own.value !== UNBOUND ? own : this.parent?.module.find(name);
  }
}
