import {
  type BasePart,
  type Field,
  PointerType,
  RecordType,
  type Type,
  ValueType,
  alignmentOf,
  isConstType,
  isVolatileType,
  isScalarType,
  isStaticType,
  isType,
  referenceOf,
  unqualified,
} from '../../../machine/type.ts';
import { Unknown } from '../../../machine/value.ts';
import { integerCodec } from '../../../numerics/codec.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import type { Statement, StructDecl, VariableDecl } from '../syntax/ast.ts';
import type { TypeContext } from './context.ts';
import type { UserRecord } from './record.ts';
import { arrayLength, evaluateQualifiedType } from './type-expression.ts';

// Where the fields of a struct lie, by the Itanium ABI that g++ and nvcc share. All sizes are in bits.

export interface DeclaredField extends Field {
  readonly decl: VariableDecl;
  readonly owner: UserRecord;
  /** With its `const` and its reference. A reference is stored as a pointer, which is then its `type`. */
  readonly declared: Type;
  /** The union, named or not, that it is a member of, and the member of it that it lies in. */
  readonly variant?: { readonly union: StructDecl; readonly member: object };
}

export interface Placement {
  readonly fields: readonly DeclaredField[];
  readonly bits: number;
  /** Where its last field ends. */
  readonly end: number;
  readonly alignment: number;
  readonly bases: ReadonlyMap<UserRecord, BasePart>;
}

interface Part extends Pick<Placement, 'fields' | 'bits' | 'alignment'> {
  /** A bit-field shares a unit of this many bits with those before it, if there is room. */
  readonly unit?: number;
  readonly base?: UserRecord;
}

const roundUp = (n: number, multiple: number): number => Math.ceil(n / multiple) * multiple;

export function flattened(members: readonly Statement[] = []): Statement[] {
  return members.flatMap((member) => (member.kind === 'group' ? flattened(member.body) : [member]));
}

type FieldDecl = VariableDecl & { readonly template?: undefined };

export function isField(member: Statement): member is FieldDecl {
  return (
    member.kind === 'variable' && !member.specifiers.includes('static') && !member.specifiers.includes('constexpr')
  );
}

export function isAnonymous(member: Statement): member is StructDecl {
  return member.kind === 'struct' && member.name === undefined;
}

function bitField(type: ScalarType, bits: number): Type {
  if (bits === type.bits) return type;
  if (!(bits <= 64)) return new Unknown('a bit-field of more than 64 bits is not modelled');
  const codec = type.category === 'bool' ? type : integerCodec(bits, type.signed);
  return { ...type, ...codec, bits, name: `${type.name} : ${bits}`, underlying: type, identity: undefined };
}

function alignmentAsked(cx: TypeContext, { alignment }: StructDecl | VariableDecl, owner: UserRecord): number {
  if (!alignment) return 8;
  const asked = cx.evaluate(alignment, owner.scope, 'argument');
  return isType(asked) ? alignmentOf(asked) : 8 * (arrayLength(cx, alignment, owner.scope) || 1);
}

function partOf(cx: TypeContext, member: VariableDecl, owner: UserRecord, packing: number): Part {
  const declared = evaluateQualifiedType(cx, member.type, owner.scope);
  const whole = referenceOf(declared)
    ? new PointerType(unqualified(declared), isConstType(declared))
    : unqualified(declared);
  const width = arrayLength(cx, member.width, owner.scope);
  const isBitField = isScalarType(whole) && width >= 0;
  const type = isBitField && width > 0 ? bitField(whole, width) : whole;
  const natural = Math.min(alignmentOf(whole) || 8, packing, 8 * (member.packing ?? Infinity));
  const alignment = Math.max(natural, alignmentAsked(cx, member, owner));
  if (member.name === '') return { fields: [], bits: width, alignment: 8, unit: whole.bits };
  const fields = [
    { name: member.name, type, at: 0, decl: member, owner, declared, isVolatile: isVolatileType(declared) },
  ];
  const isEmpty = type instanceof RecordType && type.fields.length === 0 && type.bits <= type.alignment;
  if (isEmpty && member.specifiers.includes('__no_unique_address__')) return { fields, bits: 0, alignment };
  if (!isBitField) return { fields, bits: roundUp(type.bits, 8), alignment };
  return { fields, bits: width, alignment, unit: natural < whole.bits ? Infinity : whole.bits };
}

function startOf({ unit, bits, alignment }: Part, end: number): number {
  if (unit === undefined) return roundUp(end, alignment);
  return bits > 0 && (end % unit) + bits <= unit ? end : roundUp(end, unit);
}

function ownParts(cx: TypeContext, decl: StructDecl, owner: UserRecord): Part[] {
  return flattened(decl.members).flatMap((member): Part[] => {
    const part = isAnonymous(member)
      ? place(cx, member, owner, [])
      : isField(member) && partOf(cx, member, owner, 8 * (decl.packing ?? Infinity));
    if (!part || !decl.union) return part ? [part] : [];
    return [{ ...part, fields: part.fields.map((field) => ({ ...field, variant: { union: decl, member } })) }];
  });
}

function place(cx: TypeContext, decl: StructDecl, owner: UserRecord, inherited: readonly Part[]): Placement {
  const own = ownParts(cx, decl, owner);
  const parts = [...inherited, ...own];
  const taken = new Set(own.flatMap(({ fields }) => fields.map(({ name }) => name)));
  const bases = new Map<UserRecord, BasePart>();
  let end = 0;
  const fields = parts.flatMap((part, i) => {
    const at = decl.union || (part.base && part.bits === 0) ? 0 : startOf(part, end);
    end = Math.max(end, at + part.bits);
    const names = part.fields.map(({ name }) => (part.base && taken.has(name) ? `${i}::${name}` : name));
    for (const name of names) taken.add(name);
    if (part.base) bases.set(part.base, { at, names });
    return part.fields.map((field, k) => ({ ...field, name: names[k], at: field.at + at }));
  });
  const alignment = Math.max(alignmentAsked(cx, decl, owner), ...parts.map((part) => part.alignment));
  return { fields, bits: roundUp(Math.max(end, 8), alignment), end: roundUp(end, 8), alignment, bases };
}

/** A plain C struct keeps its padding as a base. Any other lets the derived struct use it. */
const keepsPadding = (base: UserRecord): boolean =>
  !base.hasVirtuals && !base.constructors && base.parents.length === 0 && base.fields.every(({ decl }) => !decl.init);

export function placeFields(cx: TypeContext, record: UserRecord): Placement {
  const { parents } = record;
  const inherited = parents.map((base): Part => {
    const { fields, bits, end, alignment } = base.placement;
    // An empty base takes no room, but its alignment counts.
    return { base, fields, alignment, bits: end > 0 && keepsPadding(base) ? bits : end };
  });
  const values = record.bases.flatMap((base): Part[] =>
    base instanceof ValueType && !isStaticType(base) ? [{ fields: [], bits: NaN, alignment: 8 }] : [],
  );
  const table = record.hasVirtuals && !parents[0]?.hasVirtuals ? [{ fields: [], bits: 64, alignment: 64 }] : [];
  return place(cx, record.decl, record, [...table, ...inherited, ...values]);
}
