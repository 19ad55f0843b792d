import { asScalar } from '../../../machine/conversion.ts';
import { printed } from '../../../machine/printed.ts';
import type { Span } from '../../../machine/span.ts';
import { ValueType, identityOf, isType, serialNumber } from '../../../machine/type.ts';
import { Cell, Entity, type Result, Struct, Unknown, type Value } from '../../../machine/value.ts';
import { INT } from '../../../numerics/scalar-type.ts';
import type { Mask } from '../../../tensor/mask.ts';
import type { AliasDecl, FunctionDecl, StructDecl, VariableDecl } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';
import type { UserRecord } from './record.ts';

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
  /** Set on a namespace that the program has opened, if the library has it too. */
  libraryPath: string | undefined = undefined;
  /** Set on the scope of a method's call: `*this`. */
  self: Result | undefined = undefined;
  /** Set on the outermost scope of a call. */
  isCall = false;
  /** Set on a scope that holds the arguments of a template. */
  holdsArguments = false;
  /** The names that are references, each followed by its kind. Only `decltype` asks. */
  references: string[] | undefined = undefined;
  /** The variables whose destructors run when the scope ends, each with the threads that made it. */
  mortals: (readonly [Mask, Result])[] | undefined = undefined;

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
  /** Where its prototype stands, if it has one. */
  readonly declaredAt?: Span;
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

  override get takesPack(): boolean {
    return this.candidates.some(({ decl }) => decl.params[0]?.pack);
  }

  override get identity(): string {
    const [first] = this.candidates;
    return first ? `${serialOf(first.decl)}${instanceKey(first.scope)}<${argumentsKey(this.templateArgs)}>` : this.name;
  }
}

/** A lambda is a function whose scope is the one it was written in, behind one that holds what it captures. */
export class Closure extends Overloads {
  constructor(
    private readonly decl: FunctionDecl,
    private readonly captured: Scope,
    /** The names that it captures by value. */
    private readonly copies: readonly string[],
  ) {
    super('lambda', [{ decl, scope: captured }]);
  }

  /** Only a `mutable` lambda can tell a copy from its original. */
  override copied(copy: (cell: Cell) => Cell): Closure {
    if (!this.decl.specifiers.includes('mutable')) return this;
    const scope = new Scope(this.captured.parent);
    scope.self = this.captured.self;
    for (const [name, held] of this.captured.names)
      scope.with(name, held instanceof Cell && this.copies.includes(name) ? copy(held) : held);
    return new Closure(this.decl, scope, this.copies);
  }
}

const serialOf = perNode((_declared: object) => serialNumber());

/** Equal for two template arguments exactly if they are the same. `exact` also tells `true_type` from `Int<1>`, and `1u` from `1`. */
export function argumentKey(arg: Value, exact = false): string {
  if (arg instanceof Pack) return argumentsKey(arg.items as readonly Value[], exact);
  if (arg instanceof Entity) return arg.identity;
  if (exact && arg instanceof ValueType && arg.valueType) return `${arg.identity} ${arg.valueType.name}`;
  if (arg instanceof Unknown || isType(arg)) return identityOf(arg);
  if (arg instanceof Struct) return `{${argumentsKey([...arg.fields.values()].map(({ value }) => value))}}`;
  const number = asScalar(arg);
  if (!number) return printed(arg, 0);
  const digits = String(number.wide ? number.exact(0) : number.data);
  return exact && number.type !== INT ? `${digits} ${identityOf(number.type)}` : digits;
}

export function argumentsKey(args: readonly Value[], exact = false): string {
  return args.map((arg) => argumentKey(arg, exact)).join();
}

const ownKey = perNode((scope: Scope): string => `<${argumentsKey(scope.names.values() as Value[])}>`);

/** Tells apart the instances of the templates that a scope lies in. */
export function instanceKey(inner: Scope | undefined): string {
  let key = '';
  for (let scope = inner; scope; scope = scope.parent) {
    if (scope.record) return key + scope.record.identity;
    if (scope.holdsArguments) key += ownKey(scope);
  }
  return key;
}

export type TemplateDecl = StructDecl | AliasDecl | VariableDecl;

export class Template extends Entity {
  readonly specializations: { readonly decl: TemplateDecl; readonly scope: Scope }[] = [];
  /** By the key of their arguments. */
  readonly instances = new Map<string, Result>();
  /** The members that are defined outside the class. */
  readonly outOfLine: (FunctionDecl | VariableDecl)[] = [];

  constructor(
    name: string,
    public decl: TemplateDecl,
    readonly scope: Scope,
  ) {
    super(name);
  }

  override get identity(): string {
    return serialOf(this);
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

export function resolved(found: Declared): Result {
  return found instanceof Deferred ? found.resolve() : found;
}
