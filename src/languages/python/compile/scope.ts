import type { Mask } from '../../../tensor/mask.ts';
import type { Value } from '../../../machine/value.ts';
import { Names } from './names.ts';
import type { Expr } from '../syntax/ast.ts';
import { type Class, type Closure, UNBOUND, Variable } from './value.ts';

/** The threads that have left the loop that is running, or its round. */
export interface Exits {
  broke?: Mask;
  continued?: Mask;
  /** Set when a `break` or `continue` stood under a condition that was not known. */
  doubt?: string;
}

/** One run of a function, a class body or a module. */
export class Frame {
  exits: Exits = {};
  result: Value | undefined = undefined;
  /** What it may have returned earlier, under a condition that was not known. */
  doubt: { readonly value: Value; readonly reason: string } | undefined = undefined;
  /** What a `yield` has just handed over. */
  yielded: Value | undefined = undefined;
  /** The exception that an `except` block is handling. */
  handling: Error | undefined = undefined;

  constructor(
    /** What `Binding.scope` says. */
    readonly name: string,
    readonly file: string,
    /** Library code leaves no trace of its own: what it does is put down to the user's line that called it. */
    readonly isLibrary: boolean,
    /** Whether the DSL rewrites its `if`, `for` and `while` into branches and loops of the compiled code. */
    readonly isJit = false,
    readonly closure?: Closure,
    readonly self?: Value,
  ) {}
}

/** A `region` is the body of a run-time branch or loop. As in the DSL, a name that is first assigned there ends with it. */
export type ScopeKind = 'module' | 'function' | 'class' | 'region';

export class Scope {
  readonly names = new Names();
  /** Where the names of `global` and `nonlocal` live. */
  private outer: Map<string, Scope> | undefined = undefined;
  /** Of a class body. */
  annotations: Map<string, Expr> | undefined = undefined;
  type: Class | undefined = undefined;

  constructor(
    readonly kind: ScopeKind,
    readonly frame: Frame,
    readonly parent: Scope | undefined,
    /** As for a `Cell`. */
    readonly threads: number,
  ) {}

  get module(): Scope {
    return this.kind === 'module' || !this.parent ? this : this.parent.module;
  }

  declare(name: string, value: Value = UNBOUND): void {
    this.names.add(new Variable(name, value, this.threads));
  }

  /** `global name`, or `nonlocal name`. */
  share(name: string, isGlobal: boolean): void {
    let home = isGlobal ? this.module : this.parent;
    while (home && home.kind !== 'module' && (home.kind === 'class' || !home.names.has(name))) home = home.parent;
    (this.outer ??= new Map()).set(name, home ?? this.module);
  }

  /** A function does not see the names of the class that it is written in. */
  find(name: string): Variable | undefined {
    const own = this.names.get(name);
    if (own) return own;
    for (let scope = this.parent; scope; scope = scope.parent) {
      const found = scope.kind !== 'class' || scope.frame === this.frame ? scope.names.get(name) : undefined;
      if (found) return found;
    }
    return undefined;
  }

  /** The scope that has the variable which an assignment to that name changes, if there is one yet. */
  holder(name: string): Scope | undefined {
    if (this.names.has(name)) return this;
    return this.outer?.get(name) ?? (this.kind === 'region' ? this.parent?.holder(name) : undefined);
  }
}
