import { LIMITS } from '../../../machine/limits.ts';
import { printed } from '../../../machine/printed.ts';
import {
  type BasePart,
  RecordType,
  type Type,
  VOID,
  ValueType,
  isStaticType,
  isType,
  unqualified,
} from '../../../machine/type.ts';
import { Entity, type Result, Unknown, type Value } from '../../../machine/value.ts';
import { Cause } from '../../../tensor/cause.ts';
import { type Expr, PRELUDE_FILE, type Statement, type StructDecl, type VariableDecl } from '../syntax/ast.ts';
import { mentionedNames } from '../syntax/walk.ts';
import { satisfied } from './constraint.ts';
import { type TypeContext, isLibraryFile } from './context.ts';
import { declareFunction, declareTemplate, onHost } from './declaration.ts';
import { type DeclaredField, type Placement, flattened, isAnonymous, isField, placeFields } from './placement.ts';
import { relayingErrors } from './relay.ts';
import { type Declared, Deferred, Overloads, Scope, type Template, resolved, type Candidate } from './scope.ts';
import { defineOutOfLine, definitionOf } from './template.ts';
import { evaluateQualifiedType, evaluateType } from './type-expression.ts';

/** The declaration that defines a struct, and the scope around it. */
export interface Definition {
  readonly decl: StructDecl;
  readonly scope: Scope;
  /** Set if it is not known which specialization applies. */
  readonly doubt?: Unknown;
}

const LONGEST_NAME = 2000;

export function argumentName(arg: Value): string {
  if (arg instanceof UserRecord)
    return arg.name.length > 200 ? `${arg.name.slice(0, arg.name.indexOf('<'))}<…>` : arg.name;
  return arg instanceof Unknown || arg instanceof Entity || isType(arg) ? arg.name : printed(arg, 0);
}

/**
 * A struct, class or union of the program, or one instance of a template of one. As in C++, to name an instance is not
 * to make it: it is completed when something first asks what it holds.
 */
export class UserRecord extends RecordType {
  private hasSoughtDestructor = false;
  private ownDestructor: Overloads | undefined = undefined;
  private completed: { readonly definition: Definition; readonly scope: Scope } | undefined = undefined;
  private baseTypes: readonly Value[] = [];
  private parentTypes: readonly UserRecord[] = [];
  /** The bases that do not depend on a template's arguments. Unqualified names are not looked up in the others. */
  private openBases: readonly Value[] = [];
  /** The bases whose constructors it takes over, by `using Base::Base`. */
  private readonly inheriting: Expr[] = [];
  private readonly ownFields = new Map<string, VariableDecl>();
  private ancestors = 0;
  private placed: Placement | undefined = undefined;
  private readonly memo: {
    name?: string;
    parts?: number;
    constructors?: Overloads | null;
    fields?: Map<string, DeclaredField>;
    overlaps?: boolean;
    holdsUnion?: boolean;
  } = {};
  private isVirtual = false;

  constructor(
    private readonly cx: TypeContext,
    /** For an instance, that of the primary template. */
    private primary: Definition,
    readonly template?: Template,
    readonly args: readonly Value[] = [],
  ) {
    super();
  }

  get name(): string {
    if (this.memo.name !== undefined) return this.memo.name;
    const enclosing = enclosingRecord(this.primary.scope);
    const args = this.template ? `<${this.args.map(argumentName).join(', ').slice(0, LONGEST_NAME)}>` : '';
    return (this.memo.name = `${enclosing ? `${enclosing.name}::` : ''}${this.primary.decl.name ?? ''}${args}`);
  }

  /** The name, short enough for a message. */
  get label(): string {
    return this.name.length <= 80 ? this.name : `${this.name.slice(0, 79)}…`;
  }

  /** Whether it is one of the built-in headers', which may lack members. */
  get isLibrary(): boolean {
    return this.primary.decl.span.file === PRELUDE_FILE;
  }

  /** The scope that it was declared in. */
  get home(): Scope {
    return this.template?.scope ?? this.primary.scope;
  }

  get isComplete(): boolean {
    return this.completed !== undefined;
  }

  get decl(): StructDecl {
    return this.complete().definition.decl;
  }

  get scope(): Scope {
    return this.complete().scope;
  }

  get bases(): readonly Value[] {
    return (this.complete(), this.baseTypes);
  }

  get parents(): readonly UserRecord[] {
    return (this.complete(), this.parentTypes);
  }

  get hasVirtuals(): boolean {
    return (this.complete(), this.isVirtual);
  }

  /** Why a member that is not found may still exist. */
  get gap(): Unknown | undefined {
    const { doubt, decl } = this.complete().definition;
    if (doubt) return doubt;
    if (this.cx.m.trials === 0 && !decl.members) return new Unknown(`\`${this.label}\` is declared, but not defined`);
    if (this.cx.m.trials === 0 && this.isLibrary)
      return new Unknown(new Cause('unfollowed', `this member of \`${this.label}\` is not modelled`));
    return this.bases.find((base) => base instanceof Unknown) ?? this.parents.find((parent) => parent.gap)?.gap;
  }

  /** Gives a struct that was only declared its definition. False if it has one. */
  define(definition: Definition): boolean {
    if (this.template || this.primary.decl.members) return false;
    this.primary = definition;
    this.completed = this.placed = undefined;
    for (const key of Object.keys(this.memo)) Reflect.deleteProperty(this.memo, key);
    return true;
  }

  complete(): NonNullable<UserRecord['completed']> {
    if (this.completed) return this.completed;
    const { cx, template } = this;
    const { m } = cx;
    if (cx.instantiations >= LIMITS.callDepth)
      m.halt(`templates nest more than ${LIMITS.callDepth} deep here, which is the limit`);
    const declare = (): void => {
      const definition = template ? definitionOf(cx, template, this.args, this.primary.scope) : this.primary;
      this.completed = { definition, scope: new Scope(definition.scope) };
      this.declareMembers(definition, this.completed.scope);
    };
    cx.instantiations++;
    try {
      // While its specializations are tried, it is incomplete.
      this.completed = { definition: { ...this.primary, decl: withoutMembers(this.primary.decl) }, scope: new Scope() };
      if (template) relayingErrors(cx, this, () => onHost(cx, '', declare));
      else onHost(cx, '', declare);
    } finally {
      cx.instantiations--;
    }
    return this.completed;
  }

  private declareBases({ decl, scope }: Definition): void {
    const { cx } = this;
    const each = decl.bases.map((base) => ({ base, types: cx.templateArgs([base], scope).map(unqualified) }));
    this.baseTypes = each.flatMap(({ types }) => types);
    this.openBases = each.flatMap(({ base, types }) => (this.isLibrary || !isDependent(base, scope) ? types : []));
    this.parentTypes = this.baseTypes.filter((base) => base instanceof UserRecord);
    this.isVirtual = this.parentTypes.some((parent) => parent.hasVirtuals);
    this.ancestors = this.parentTypes.reduce((sum, parent) => sum + 1 + (parent.complete(), parent.ancestors), 0);
    if (this.ancestors > LIMITS.callDepth)
      cx.m.halt(`\`${this.label}\` has more than ${LIMITS.callDepth} bases in all, which is the limit`);
  }

  /** Members may name each other in any order, so each is worked out when it is first needed. The program's then all are. */
  private declareMembers(definition: Definition, scope: Scope): void {
    const { cx } = this;
    const { decl } = definition;
    scope.record = this;
    if (decl.name !== undefined) scope.with(decl.name, this);
    this.declareBases(definition);
    const isLazy = isLibraryFile(cx, decl.span.file);
    const outOfLine = this.template?.outOfLine ?? [];
    const pending: (() => unknown)[] = [];
    const usings: Extract<Statement, { kind: 'using' }>[] = [];
    const visit = (member: Statement): void => {
      if (isAnonymous(member)) return flattened(member.members).forEach(visit);
      if (isField(member)) return void this.ownFields.set(member.name, member);
      if (member.kind === 'using') return void usings.push(member);
      if (member.kind === 'function') {
        this.isVirtual ||= member.specifiers.includes('virtual');
        return declareFunction(cx, member, scope);
      }
      if ('template' in member && member.template) return declareTemplate(cx, member, scope);
      if (member.kind === 'variable' && !member.init && outOfLine.some(({ name }) => name === member.name)) return;
      const names = declaredBy(member);
      const run = once(() => {
        for (const name of names) scope.names.delete(name);
        onHost(cx, this.label, () => cx.execute(member, scope));
      });
      if (!isLazy || names.length === 0) pending.push(run);
      for (const name of names)
        scope.with(
          name,
          new Deferred(() =>
            isLazy ? relayingErrors(cx, this, () => settled(scope, name, run)) : settled(scope, name, run),
          ),
        );
    };
    flattened(decl.members).forEach(visit);
    for (const using of usings) this.use(using, scope);
    for (const member of outOfLine) defineOutOfLine(cx, this, member);
    for (const run of pending) run();
  }

  /** `using Base::name` adds the base's functions to its own. */
  private use({ name, target }: Extract<Statement, { kind: 'using' }>, scope: Scope): void {
    const { cx } = this;
    const owner = target.scope;
    if (owner?.kind === 'name' && (owner.name === name || this.parents.some((parent) => parent.decl.name === name)))
      return void this.inheriting.push(owner);
    if (this.parents.some((parent) => parent.hasField(name))) return;
    const own = scope.names.get(name);
    const deferred = new Deferred(() => {
      scope.names.delete(name);
      const found = onHost(cx, this.label, () => cx.findName(target, scope, 'callee'));
      const isAdded = own instanceof Overloads && found instanceof Overloads;
      const all = isAdded ? new Overloads(name, [...own.candidates, ...found.candidates]) : found;
      return (scope.with(name, all), all);
    });
    scope.with(name, deferred);
  }

  /** `isUnqualified` is set for a name that stands alone in the struct's own text. */
  hasField(name: string, isUnqualified = false): boolean {
    const { scope } = this.complete();
    if (this.ownFields.has(name)) return true;
    for (const base of isUnqualified ? this.openBases : this.parentTypes)
      if (base instanceof UserRecord && base.hasField(name)) return !scope.names.has(name);
    return false;
  }

  /** The type that a field was declared with. It can be asked before the fields are placed. */
  typeOfField(name: string): Type {
    const own = this.ownFields.get(name);
    return own ? evaluateQualifiedType(this.cx, own.type, this.scope) : (this.field(name)?.declared ?? VOID);
  }

  field(name: string): DeclaredField | undefined {
    if (this.memo.fields) return this.memo.fields.get(name);
    const fields = new Map(this.fields.map((field) => [field.name, field]));
    if (this.placed !== UNPLACED) this.memo.fields = fields;
    return fields.get(name);
  }

  /** A member that is not a field. */
  member(name: string, isUnqualified = false): Declared | undefined {
    const own = this.scope.names.get(name);
    if (own !== undefined || name === 'constructor' || name === 'operator=') return own;
    for (const base of isUnqualified ? this.openBases : this.baseTypes) {
      const found =
        base instanceof UserRecord
          ? base.member(name)
          : base instanceof ValueType
            ? this.cx.inheritedMember(base, name)
            : undefined;
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** Its own destructor, if that has statements and its constraints hold. */
  get destructor(): Overloads | undefined {
    if (!this.hasSoughtDestructor) {
      // A constraint may ask about a struct that holds this one.
      this.hasSoughtDestructor = true;
      const found = this.scope.names.get('destructor');
      const runs = ({ decl }: Candidate): boolean =>
        !!decl.body?.body.length && !!satisfied(this.cx, decl.constraints, this.scope);
      this.ownDestructor = found instanceof Overloads && found.candidates.some(runs) ? found : undefined;
    }
    return this.ownDestructor;
  }

  /** The value of a base such as `true_type` or `Layout<…>`, for which the struct then stands. */
  get staticBase(): Value | undefined {
    for (const base of this.bases) {
      const found =
        base instanceof UserRecord
          ? base.staticBase
          : base instanceof ValueType && isStaticType(base)
            ? base.example
            : undefined;
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** Its own, and those that it inherits. */
  get constructors(): Overloads | undefined {
    if (this.memo.constructors === undefined) {
      const own = this.member('constructor');
      const inherited = this.inheriting.map((base) => evaluateType(this.cx, base, this.scope));
      const candidates = [
        own && resolved(own),
        ...inherited.map((base) => base instanceof UserRecord && base.constructors),
      ].flatMap((set) => (set instanceof Overloads ? set.candidates : []));
      const all = candidates.length > 0 ? new Overloads('constructor', candidates) : null;
      // A constructor that is defined further down has no body yet.
      if (candidates.some(({ decl }) => !decl.body && !decl.defined)) return all ?? undefined;
      this.memo.constructors = all;
    }
    return this.memo.constructors ?? undefined;
  }

  override derivesFrom(type: Type): boolean {
    return this === type || this.parents.some((parent) => parent.derivesFrom(type));
  }

  basePart(type: Type): BasePart | undefined {
    const parent = this.parents.find((each) => each.derivesFrom(type));
    const outer = parent && this.placement.bases.get(parent);
    const inner = outer && parent !== type ? parent.basePart(type) : undefined;
    if (!parent || !outer || !inner) return outer;
    const names = inner.names.map((own) => outer.names[parent.fields.findIndex(({ name }) => name === own)]);
    return { at: outer.at + inner.at, names };
  }

  get fields(): readonly DeclaredField[] {
    return this.placement.fields;
  }

  get overlaps(): boolean {
    return (this.memo.overlaps ??= this.fields.some(({ variant }) => variant));
  }

  /** Whether it has a union at any depth, outside its arrays. */
  get holdsUnion(): boolean {
    if (this.memo.holdsUnion === undefined) {
      this.memo.holdsUnion = false;
      this.memo.holdsUnion =
        this.overlaps || this.fields.some(({ type }) => type instanceof UserRecord && type.holdsUnion);
    }
    return this.memo.holdsUnion;
  }

  /** Its fields at all depths. An array is one. */
  get parts(): number {
    if (this.memo.parts === undefined) {
      // A struct that holds itself finds this.
      this.memo.parts = 0;
      this.memo.parts = this.fields.reduce(
        (sum, { type }) => sum + 1 + (type instanceof UserRecord ? type.parts : 0),
        0,
      );
    }
    return this.memo.parts;
  }

  get bits(): number {
    return this.hasAllFields ? this.placement.bits : NaN;
  }

  /** A library struct may lack methods, but never fields. */
  private get hasAllFields(): boolean {
    if (this.isLibrary) return true;
    return (
      !!this.decl.members &&
      this.bases.every((base) => (base instanceof UserRecord ? base.hasAllFields : !(base instanceof Unknown)))
    );
  }

  get alignment(): number {
    return this.placement.alignment;
  }

  get placement(): Placement {
    this.complete();
    if (!this.placed) {
      this.placed = UNPLACED;
      this.placed = onHost(this.cx, this.label, () => placeFields(this.cx, this));
    }
    return this.placed;
  }
}

/** A struct that holds itself finds this, and so has no size. */
const UNPLACED: Placement = { fields: [], bits: NaN, end: NaN, alignment: 8, bases: new Map() };

export const withoutMembers = (decl: StructDecl): StructDecl => ({ ...decl, bases: [], members: undefined });

export function enclosingRecord(scope: Scope | undefined): UserRecord | undefined {
  return scope && (scope.record ?? enclosingRecord(scope.parent));
}

function isDependent(type: Expr, inner: Scope): boolean {
  const names = [...mentionedNames(type)];
  for (let scope: Scope | undefined = inner; scope; scope = scope.parent)
    if (scope.holdsArguments && names.some((name) => scope.names.has(name))) return true;
  return false;
}

function declaredBy(member: Statement): string[] {
  if (member.kind === 'enum')
    return [
      ...(member.name === undefined ? [] : [member.name]),
      ...(member.scoped ? [] : member.members.map(({ name }) => name)),
    ];
  const isPlain = member.kind === 'variable' || member.kind === 'alias' || member.kind === 'struct';
  return isPlain && member.name !== undefined ? [member.name] : [];
}

function once(f: () => unknown): () => void {
  let started = false;
  return () => {
    if (started) return;
    started = true;
    f();
  };
}

function settled(scope: Scope, name: string, run: () => void): Result {
  run();
  const found = scope.names.get(name);
  return found === undefined || found instanceof Deferred ? new Unknown(`\`${name}\` could not be worked out`) : found;
}

/** Makes a struct for its own sake, so that its members are shown. Anything else is left as it is. */
export function makeComplete(type: Result): void {
  if (type instanceof UserRecord) type.complete();
}
