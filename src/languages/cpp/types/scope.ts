import { Entity, type Result, type Value } from '../../../machine/value.ts';
import type { UserRecord } from './record.ts';
import type { AliasDecl, FunctionDecl, StructDecl, VariableDecl } from '../syntax/ast.ts';

/** A name whose meaning is worked out when it is used, such as a member that refers to later ones. */
export class Deferred {
  constructor(readonly resolve: () => Result) {}
}

export type Declared = Result | Deferred;

export class Scope {
  readonly names = new Map<string, Declared>();
  /** From `using namespace`. */
  readonly usings: Scope[] = [];
  /** Set on the scope that holds a struct's members. */
  record: UserRecord | undefined = undefined;
  /** Set on the scope of a method's call: `*this`. */
  self: Result | undefined = undefined;
  /** The variables whose destructors run when the scope ends. */
  mortals: Result[] | undefined = undefined;

  constructor(readonly parent?: Scope) {}

  with(name: string, value: Declared): this {
    this.names.set(name, value);
    return this;
  }
}

/** `library` is the name under which the library has it, such as `cute` or `cute::lazy`. A file may reopen one. */
export class Namespace extends Entity {
  constructor(
    name: string,
    readonly scope?: Scope,
    readonly library?: string,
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
