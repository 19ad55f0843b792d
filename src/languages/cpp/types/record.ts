import { integerCodec } from '../../../numerics/codec.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import { LIMITS } from '../../../machine/limits.ts';
import { drain } from '../../../machine/signals.ts';
import {
  type Field,
  PointerType,
  RecordType,
  type Type,
  ValueType,
  alignmentOf,
  isScalarType,
  isStaticType,
} from '../../../machine/type.ts';
import { type Result, Unknown, type Value } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { declareFunction, onHost } from './declaration.ts';
import { evaluateTemplateArgs } from '../compile/expression.ts';
import { valueMember } from '../builtins/member-types.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import { type Declared, Deferred, Overloads, Scope, type Template } from './scope.ts';
import { execute } from '../compile/statement.ts';
import type { Statement, StructDecl, VariableDecl } from '../syntax/ast.ts';
import { arrayLength, evaluateType } from './type-expression.ts';
import { isReference } from '../syntax/walk.ts';

export interface DeclaredField extends Field {
  readonly decl: VariableDecl;
  readonly owner: UserRecord;
}

interface Placement {
  readonly fields: DeclaredField[];
  readonly bits: number;
  readonly alignment: number;
  /** A bit-field shares a word with those before it, if there is room. */
  readonly packs?: boolean;
}

const roundUp = (n: number, multiple: number): number => Math.ceil(n / multiple) * multiple;

function bitField(type: ScalarType, bits: number): ScalarType {
  return { ...type, ...integerCodec(bits, type.signed), bits, name: `${type.name} : ${bits}` };
}

function flattened(members: readonly Statement[]): Statement[] {
  return members.flatMap((member) => (member.kind === 'group' ? flattened(member.body) : [member]));
}

export function isField(member: Statement): member is VariableDecl {
  return (
    member.kind === 'variable' && !member.specifiers.includes('static') && !member.specifiers.includes('constexpr')
  );
}

function isAnonymous(member: Statement): member is StructDecl {
  return member.kind === 'struct' && member.name === undefined;
}

/** A struct, class or union of the program, or one instance of a template of one. */
export class UserRecord extends RecordType {
  readonly scope: Scope;
  readonly name: string;
  bases: readonly Value[] = [];
  hasReferences = false;
  private ancestors = 0;
  private partCount: number | undefined;
  private readonly fieldNames = new Set<string>();
  private placed: Placement | undefined;

  constructor(
    private readonly cx: Context,
    readonly decl: StructDecl,
    outer: Scope,
    readonly template?: Template,
    readonly args: readonly Value[] = [],
    key = '',
  ) {
    super();
    this.scope = new Scope(outer);
    this.scope.record = this;
    const enclosing = enclosingRecord(outer);
    this.name = `${enclosing ? `${enclosing.name}::` : ''}${decl.name ?? ''}${template ? `<${key}>` : ''}`;
  }

  /** The name, short enough for a message. */
  get label(): string {
    return this.name.length <= 80 ? this.name : `${this.name.slice(0, 79)}…`;
  }

  get isLibrary(): boolean {
    return this.decl.span.file === PRELUDE_FILE;
  }

  get parents(): UserRecord[] {
    return this.bases.filter((base) => base instanceof UserRecord);
  }

  /** Why a member that is not found may still exist. */
  get gap(): Unknown | undefined {
    if (!this.decl.members) return new Unknown(`\`${this.label}\` is declared, but not defined`);
    if (this.isLibrary && this.cx.m.trials === 0)
      return new Unknown(`this member of \`${this.label}\` is not modelled`);
    return this.bases.find((base) => base instanceof Unknown) ?? this.parents.find((parent) => parent.gap)?.gap;
  }

  /** Members may name each other in any order, so each is worked out when it is first needed; then all are. */
  define(): void {
    const { cx, scope, decl } = this;
    if (decl.name !== undefined) scope.with(decl.name, this);
    this.bases = evaluateTemplateArgs(cx, decl.bases, scope.parent ?? scope);
    this.ancestors = this.parents.reduce((sum, parent) => sum + 1 + parent.ancestors, 0);
    if (this.ancestors > LIMITS.callDepth)
      cx.m.halt(`\`${this.label}\` has more than ${LIMITS.callDepth} bases in all, which is the limit`);
    this.hasReferences = this.parents.some((parent) => parent.hasReferences);
    const pending: (() => unknown)[] = [];
    const visit = (member: Statement): void => {
      if (isAnonymous(member)) return flattened(member.members ?? []).forEach(visit);
      if (isField(member)) {
        this.hasReferences ||= isReference(member.type);
        return void this.fieldNames.add(member.name);
      }
      if (member.kind === 'function') return declareFunction(cx, member, scope);
      const run = once(() => {
        for (const name of declaredBy(member)) scope.names.delete(name);
        onHost(cx, this.label, () => drain(execute(cx, member, scope)));
      });
      pending.push(run);
      for (const name of declaredBy(member)) scope.with(name, new Deferred(() => settled(scope, name, run)));
    };
    flattened(decl.members ?? []).forEach(visit);
    for (const method of this.template?.outOfLine ?? []) declareFunction(cx, { ...method, owner: undefined }, scope);
    for (const run of pending) run();
  }

  hasField(name: string): boolean {
    return this.fieldNames.has(name) || this.bases.some((base) => base instanceof UserRecord && base.hasField(name));
  }

  /** A member that is not a field. */
  member(name: string): Declared | undefined {
    const own = this.scope.names.get(name);
    if (own !== undefined || name === 'constructor') return own;
    for (const base of this.bases) {
      const found =
        base instanceof UserRecord
          ? base.member(name)
          : base instanceof ValueType
            ? valueMember(this.cx, base, name)
            : undefined;
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** The value of a base such as `true_type` or `Layout<…>`, for which the struct then stands. */
  get staticBase(): Value | undefined {
    const base = this.bases.find((type) => type instanceof ValueType && isStaticType(type));
    return base instanceof ValueType
      ? base.example
      : this.parents.find((parent) => parent.staticBase !== undefined)?.staticBase;
  }

  get constructors(): Overloads | undefined {
    const found = this.member('constructor');
    return found instanceof Overloads ? found : undefined;
  }

  derivesFrom(type: Type): boolean {
    return this.name === type.name || this.parents.some((parent) => parent.derivesFrom(type));
  }

  get fields(): readonly DeclaredField[] {
    return this.placement.fields;
  }

  /** Its fields at all depths. An array is one. */
  get parts(): number {
    if (this.partCount === undefined) {
      // A struct that holds itself finds this.
      this.partCount = 0;
      this.partCount = this.fields.reduce(
        (sum, { type }) => sum + 1 + (type instanceof UserRecord ? type.parts : 0),
        0,
      );
    }
    return this.partCount;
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

  private get placement(): Placement {
    if (!this.placed) {
      // A struct that holds itself finds this, and so has no size.
      this.placed = { fields: [], bits: NaN, alignment: 8 };
      // An empty base takes no room, but its alignment counts.
      const inherited = this.parents.map(({ placement }) =>
        placement.fields.length > 0 ? placement : { ...placement, bits: 0 },
      );
      this.placed = this.place(this.decl, inherited);
    }
    return this.placed;
  }

  private alignmentAsked({ alignment }: StructDecl | VariableDecl): number {
    return alignment ? 8 * (arrayLength(this.cx, alignment, this.scope) || 1) : 8;
  }

  private place(decl: StructDecl, inherited: readonly Placement[]): Placement {
    const own = flattened(decl.members ?? []).flatMap((member): Placement[] => {
      if (isAnonymous(member)) return [this.place(member, [])];
      if (!isField(member)) return [];
      const declared = evaluateType(this.cx, member.type, this.scope);
      const whole = isReference(member.type) ? new PointerType(declared) : declared;
      const width = arrayLength(this.cx, member.width, this.scope);
      const type = isScalarType(whole) && width > 0 && width <= 32 ? bitField(whole, width) : whole;
      const alignment = Math.max(alignmentOf(whole) || 8, this.alignmentAsked(member));
      const fields = member.name === '' ? [] : [{ name: member.name, type, at: 0, decl: member, owner: this }];
      return [{ fields, bits: type === whole ? roundUp(type.bits, 8) : width, alignment, packs: type !== whole }];
    });
    const parts = [...inherited, ...own];
    const alignment = Math.max(this.alignmentAsked(decl), ...parts.map((part) => part.alignment));
    let end = 0;
    const fields = parts.flatMap((part) => {
      const fits = part.packs && (end % part.alignment) + part.bits <= part.alignment;
      const start = decl.union ? 0 : fits ? end : roundUp(end, part.alignment);
      end = Math.max(end, start + part.bits);
      return part.fields.map((field) => ({ ...field, at: field.at + start }));
    });
    return { fields, bits: roundUp(Math.max(end, 8), alignment), alignment };
  }
}

function enclosingRecord(scope: Scope | undefined): UserRecord | undefined {
  return scope && (scope.record ?? enclosingRecord(scope.parent));
}

function declaredBy(member: Statement): string[] {
  if (member.kind === 'enum')
    return [
      ...(member.name === undefined ? [] : [member.name]),
      ...(member.scoped ? [] : member.members.map(({ name }) => name)),
    ];
  const isPlain =
    (member.kind === 'variable' || member.kind === 'alias' || member.kind === 'struct') && !member.template;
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
