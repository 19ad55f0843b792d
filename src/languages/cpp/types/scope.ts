import { Entity, type Result, type Value } from '../../../machine/value.ts';
import type { UserRecord } from './record.ts';
import type { AliasDecl, FunctionDecl, StructDecl, VariableDecl } from '../syntax/ast.ts';

/** A name whose meaning is worked out when it is used, such as a member that refers to later ones. */
export class Deferred {
  constructor(readonly resolve: () => Result) {}
}

export type Declared = Result | Deferred;

/** Where a block or a function keeps each name that its text declares. Every run of that text shares it. */
export type Slots = ReadonlyMap<string, number>;

const NO_SLOTS: (Result | undefined)[] = [];

/** What a scope has declared so far. Compiled code reads `held` by slot, and everything else asks by name. */
export class Names {
  readonly held: (Result | undefined)[];
  private others: Map<string, Declared> | undefined = undefined;

  constructor(readonly slots: Slots | undefined) {
    this.held = slots ? new Array<Result | undefined>(slots.size) : NO_SLOTS;
  }

  get(name: string): Declared | undefined {
    const slot = this.slots?.get(name);
    return (slot === undefined ? undefined : this.held[slot]) ?? this.others?.get(name);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  set(name: string, value: Declared): void {
    const slot = this.slots?.get(name);
    if (slot === undefined || value instanceof Deferred) (this.others ??= new Map()).set(name, value);
    else this.held[slot] = value;
  }

  delete(name: string): void {
    const slot = this.slots?.get(name);
    if (slot !== undefined) this.held[slot] = undefined;
    this.others?.delete(name);
  }

  *[Symbol.iterator](): Generator<[string, Declared]> {
    for (const [name, slot] of this.slots ?? []) if (this.held[slot] !== undefined) yield [name, this.held[slot]];
    yield* this.others ?? [];
  }

  values(): Declared[] {
    return [...this].map(([, value]) => value);
  }
}

const NO_USINGS: readonly Scope[] = [];

export class Scope {
  readonly names: Names;
  /** From `using namespace`. */
  usings = NO_USINGS;
  /** Set on the scope that holds a struct's members. */
  record: UserRecord | undefined = undefined;
  /** Set on the scope of a method's call: `*this`. */
  self: Result | undefined = undefined;
  /** The variables whose destructors run when the scope ends. */
  mortals: Result[] | undefined = undefined;

  constructor(
    readonly parent?: Scope,
    slots?: Slots,
  ) {
    this.names = new Names(slots);
  }

  /** `using namespace` */
  use(namespace: Scope): void {
    this.usings = [...this.usings, namespace];
  }

  with(name: string, value: Declared): this {
    this.names.set(name, value);
    return this;
  }
}

/** `library` is the path under which the library has it, such as `cutlass::arch`. */
export class Namespace extends Entity {
  constructor(
    name: string,
    readonly scope?: Scope,
    readonly library?: string,
    /** False if `scope` holds what the program declares. That scope then uses the library's. */
    readonly isLibrary = true,
  ) {
    super(name);
  }
}

export interface Candidate {
  readonly decl: FunctionDecl;
  readonly scope: Scope;
}

/** The functions of one name, with what the expression that named them has settled. */
export class Overloads extends Entity {
  constructor(
    name: string,
    readonly candidates: readonly Candidate[],
    readonly templateArgs: readonly Value[] = [],
    readonly self?: Result,
  ) {
    super(name);
  }
}

export type TemplateDecl = StructDecl | AliasDecl | VariableDecl;

export class Template extends Entity {
  readonly specializations: TemplateDecl[] = [];
  readonly instances = new Map<string, Declared>();
  readonly outOfLine: FunctionDecl[] = [];

  constructor(
    name: string,
    public decl: TemplateDecl,
    readonly scope: Scope,
  ) {
    super(name);
  }
}

export class Pack extends Entity {
  constructor(readonly items: readonly Result[]) {
    super('…');
  }
}

/** `{a, b}`, until the type that it initialises is known. */
export class InitList extends Entity {
  constructor(
    readonly items: readonly Result[],
    readonly designators?: readonly (string | undefined)[],
  ) {
    super('{…}');
  }
}
