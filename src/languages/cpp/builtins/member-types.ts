import { Dynamic, valueOf } from '../../../algebra/int.ts';
import { mapLanes } from '../../../algebra/lanes.ts';
import { isLayout } from '../../../algebra/layout.ts';
import { rank, size } from '../../../algebra/measure.ts';
import { flatCoord } from '../../../algebra/slice.ts';
import { compactStride } from '../../../algebra/stride.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import type { Term } from '../../../algebra/term.ts';
import { findOperation } from '../../../atoms/catalogue/catalogue.ts';
import type { CopyOperation, MmaOperation, Operation } from '../../../atoms/catalogue/operation.ts';
import { CopyAtom, ThrCopy, TiledCopy } from '../../../atoms/tiled-copy.ts';
import { MmaAtom, ThrMma, TiledMma } from '../../../atoms/tiled-mma.ts';
import { Builtin, asIntTuple } from '../../../cute/builtin.ts';
import { fragmentTypeOf, scaleFactorType } from '../../../cute/operand-fragments.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import type { Machine } from '../../../machine/machine.ts';
import { SubstitutionFailure, Unsupported } from '../../../machine/signals.ts';
import { describeKind } from '../../../machine/summary.ts';
import { fromTerm } from '../../../machine/terms.ts';
import {
  ArrayType,
  PointerType,
  type Type,
  VOID,
  ValueType,
  isScalarType,
  pointee,
  qualified,
  typeOf,
} from '../../../machine/type.ts';
import { LAYOUT_LEFT, LAYOUT_RIGHT, type Value, intValue, isOperation } from '../../../machine/value.ts';
import { INT, ULONG } from '../../../numerics/scalar-type.ts';
import { Counter, Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { tmemAddress } from '../../../tensor/tmem.ts';
import type { Context } from '../compile/context.ts';
import { Method } from '../compile/member.ts';
import { enumeratorOf } from './atom-names.ts';
import { onRegisters } from './bare-registers.ts';
import { LibraryTemplate, argument, exampleOf } from '../types/library-template.ts';
import { numberMember } from './number-members.ts';
import { NO_POSITION } from './string.ts';
import { TypeTrait, typeOfTrait } from './traits.ts';
import { engineOf } from './types.ts';

// The member types and constants of CuTe's classes.

type Members = Readonly<Record<string, Value>>;
type Named = (terms: Readonly<Record<string, Term>>) => Members;

/** The MMA on one SM by which CUTLASS partitions the scale factors of a block-scaled one. They come in blocks of 128 rows. */
function scaleFactorMma({ family, args, shape: [, n] }: MmaOperation): Operation {
  const name = family.includes('ULTRA') ? 'SM100_MMA_MXF4_SS' : family.replace('_2x1SM', '');
  return findOperation(name, [...args.slice(0, 4), 128, Math.ceil(n / 128) * 128, ...args.slice(6)]) as Operation;
}

function mmaMembers(op: MmaOperation, types: Named): Members {
  const { a, b, c, thrId, shape } = op;
  const { sparsity, scale } = op;
  const perOperand = (['d', 'a', 'b', 'c'] as const).flatMap((x): [string, Value][] => [
    [`ValType${x.toUpperCase()}`, op.types[x]],
    [`FrgType${x.toUpperCase()}`, fragmentTypeOf(op, x === 'd' ? 'c' : x)],
  ]);
  const registers = Object.entries(op.registers).map(([x, { type, count }]) => [
    `${x.toUpperCase()}Registers`,
    x === 'd' && op.sources.b !== 'registers' ? VOID : new ArrayType(type, count),
  ]);
  return {
    ...Object.fromEntries([...perOperand, ...registers]),
    ...(sparsity && { ValTypeE: sparsity.type }),
    ...(sparsity?.layout && types({ ELayout: sparsity.layout })),
    ...(scale && { ValTypeSF: scale.type, SFVecSize: intValue(scale.vector, true) }),
    ...(scale?.layouts && types({ SFALayout: scale.layouts.a, SFBLayout: scale.layouts.b })),
    ...(scale &&
      op.ctaGroup && {
        FrgTypeSFA: scaleFactorType(op, scale.type, 'a'),
        FrgTypeSFB: scaleFactorType(op, scale.type, 'b'),
        MMA_ScaleFactor: typeOf(scaleFactorMma(op)),
      }),
    ...(op.accumulatorShift !== undefined && { ScalingFactor: intValue(op.accumulatorShift, true) }),
    ...(op.ctaGroup && { K: intValue(shape[2], true) }),
    ...types({
      Shape_MNK: shape,
      ThrID: thrId,
      ALayout: a,
      BLayout: b,
      CLayout: c,
      LayoutA_TV: a,
      LayoutB_TV: b,
      LayoutC_TV: c,
    }),
    MMA_Op: typeOf(op),
    Traits: typeOf(op),
  };
}

function copyMembers(op: CopyOperation, types: Named): Members {
  const { thrId, src, dst, ref, registers } = op;
  return {
    ...types({
      ThrID: thrId,
      SrcLayout: src,
      DstLayout: dst,
      RefLayout: ref,
      BitLayoutSrc: src,
      BitLayoutDst: dst,
      BitLayoutRef: ref,
    }),
    ...(op.valId && types({ ValID: op.valId })),
    SRegisters: new ArrayType(registers.src.type, registers.src.count),
    DRegisters: new ArrayType(registers.dst.type, registers.dst.count),
    Traits: typeOf(op),
  };
}

function atomMembers(x: CopyAtom, types: Named): Members {
  const { src, dst, ref } = x;
  const own = {
    ...copyMembers(x.op, types),
    ...types({ ValLayoutSrc: src, ValLayoutDst: dst, ValLayoutRef: ref }),
    ValType: x.type as Type,
    NumValSrc: intValue(valueOf(size(src, 1)), true),
    NumValDst: intValue(valueOf(size(dst, 1)), true),
  };
  if (!(x instanceof TiledCopy)) return own;
  return {
    ...own,
    ...types({
      AtomThrID: x.op.thrId,
      AtomLayoutSrc: src,
      AtomLayoutDst: dst,
      AtomLayoutRef: ref,
      AtomNumThr: size(ref, 0),
      AtomNumVal: size(ref, 1),
    }),
    ...types({
      Tiler_MN: x.tiler,
      TiledLayout_TV: x.threadValues,
      TiledNumThr: size(x.threadValues, 0),
      TiledNumVal: size(x.threadValues, 1),
    }),
  };
}

function membersOf(cx: Context, type: ValueType): Members {
  const x = type.example;
  const types: Named = (terms) =>
    Object.fromEntries(Object.entries(terms).map(([name, term]) => [name, typeOf(fromTerm(cx.m, term))]));
  if (typeof x === 'number')
    return { value: new Scalar(type.valueType ?? INT, x, true), type, value_type: type.valueType ?? INT };
  if (typeof x === 'string') return { npos: NO_POSITION };
  if (x instanceof Swizzle) {
    const numbers = { num_bits: x.bits, num_base: x.base, num_shft: x.shift, swizzle_code: x.readMask + x.writeMask };
    return {
      ...Object.fromEntries(Object.entries(numbers).map(([name, n]) => [name, intValue(n, true)])),
      ...types({ yyy_msk: x.readMask, zzz_msk: x.writeMask, msk_sft: x.shift, bit_msk: 2 ** x.bits - 1 }),
      apply: x,
    };
  }
  if (isLayout(x)) return { rank: intValue(rank(x), true) };
  if (x instanceof Pointer || x instanceof Counter) {
    const element =
      x instanceof Pointer ? (x.descriptor ? ULONG : pointee(x)) : (x.type ?? typeOf(fromTerm(cx.m, x.origin)));
    return {
      value_type: element,
      element_type: element,
      reference: x instanceof Pointer && !x.descriptor ? qualified(element, false, '&') : element,
      iterator: typeOf(x),
    };
  }
  if (x instanceof Tensor) {
    return {
      ...membersOf(cx, new ValueType(x.iterator)),
      engine_type: engineOf(cx, x),
      layout_type: typeOf(x.layout),
      rank: intValue(rank(x.layout), true),
    };
  }
  if (x instanceof TiledMma) {
    const { op, threads } = x;
    const own = types({
      AtomShape_MNK: op.shape,
      AtomThrID: op.thrId,
      AtomLayoutA_TV: op.a,
      AtomLayoutB_TV: op.b,
      AtomLayoutC_TV: op.c,
      ThrLayoutVMNK: threads,
    });
    return { ...mmaMembers(op, types), ...own, Atom: typeOf(new MmaAtom(op)) };
  }
  if (x instanceof MmaAtom) return mmaMembers(x.op, types);
  if (x instanceof CopyAtom) return atomMembers(x, types);
  if (isOperation(x))
    return x.kind === 'mma'
      ? { ...mmaMembers(x, types), fma: onRegisters(x) }
      : { ...copyMembers(x, types), copy: onRegisters(x) };
  if (x !== LAYOUT_LEFT && x !== LAYOUT_RIGHT) return {};
  const make = (inner: Context, args: readonly Value[]): Value =>
    typeOf(
      fromTerm(
        inner.m,
        compactStride(asIntTuple(inner.m, exampleOf(inner, argument(args, 0))), x === LAYOUT_LEFT ? 'left' : 'right'),
      ),
    );
  return { Apply: new LibraryTemplate('Apply<Shape>', '', { make }) };
}

const byOperation = new WeakMap<Operation, Members>();

/** They are many, hold nothing of the run, and are asked for in every round of a loop over `Op::fma`. */
function operationMembers(cx: Context, op: Operation, type: ValueType): Members {
  const members = byOperation.get(op) ?? membersOf(cx, type);
  byOperation.set(op, members);
  return members;
}

export function valueMember(cx: Context, type: ValueType, name: string): Value | undefined {
  if (type.example instanceof TypeTrait) return name === 'type' ? typeOfTrait(type.example.type) : undefined;
  const { example } = type;
  const members = isOperation(example) ? operationMembers(cx, example, type) : membersOf(cx, type);
  if (Object.hasOwn(members, name)) return members[name];
  const method = cuteFunctions.get(`.${name}`);
  if (method) return new Method(new Builtin(method.definition), type.example);
  // An atom derives from its traits.
  const op = example instanceof MmaAtom || example instanceof CopyAtom ? example.op : example;
  return isOperation(op) ? (op.own?.traitsMember(name) as Value | undefined) : undefined;
}

/** `T::name` or `x.name`, where T is not one of the program's structs. */
export function libraryMember(cx: Context, type: Type, name: string): Value {
  const found =
    type instanceof ValueType
      ? valueMember(cx, type, name)
      : isScalarType(type)
        ? (enumeratorOf(type, name) ?? numberMember(type, name))
        : undefined;
  if (found !== undefined) return found;
  const owner = describeKind(type instanceof ValueType ? type.example : type);
  if (name === 'value' && !(type instanceof ValueType || type instanceof PointerType)) {
    throw new SubstitutionFailure(
      `this is a run-time ${type.name}, so it has no ::value at compile time. Make its inputs static`,
    );
  }
  if (cx.m.trials > 0) throw new SubstitutionFailure(`${owner} has no member \`${name}\``);
  throw new Unsupported(`\`${name}\` is not a known member of ${owner}`);
}

const TMEM_FIELDS: Readonly<Record<string, (address: number) => number>> = {
  addr_: (address) => address,
  col_: (address) => address % 2 ** 16,
  dp_: (address) => Math.floor(address / 2 ** 16) % 2 ** 8,
};

/** The public data members of CuTe's classes. */
export function dataMember(m: Machine, x: Value, name: string): Value | undefined {
  if (x instanceof Counter && name === (x.type ? 'n_' : 'coord_')) return fromTerm(m, x.origin);
  if (x instanceof MmaAtom && name === 'accumulate_' && x.op.sources.b !== 'registers')
    return fromTerm(m, new Dynamic(x.settings.accumulate ?? 1));
  if (x instanceof Pointer && x.tag === 'tmem' && Object.hasOwn(TMEM_FIELDS, name))
    return fromTerm(
      m,
      new Dynamic(
        mapLanes(x.at, (bit) => TMEM_FIELDS[name](tmemAddress(bit))),
        1,
      ),
    );
  if (x instanceof TiledMma && name === 'thr_layout_vmnk_') return x.threads;
  if (x instanceof ThrMma && name === 'thr_vmnk_') return fromTerm(m, flatCoord(x.threads, x.thread));
  return x instanceof ThrCopy && name === 'thr_idx_' ? fromTerm(m, x.thread) : undefined;
}
