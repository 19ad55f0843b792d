import { architecturesOf, runsOn } from '../../../atoms/catalogue/architecture.ts';
import { findOperation } from '../../../atoms/catalogue/catalogue.ts';
import { DSL_OPERATIONS } from '../../../atoms/catalogue/dsl-operations.ts';
import type { DslArgument } from '../../../atoms/catalogue/dsl-signature.ts';
import type { MmaOperation, OpArgument, Operation } from '../../../atoms/catalogue/operation.ts';
import { CopyAtom, ThrCopy, type TiledCopy } from '../../../atoms/tiled-copy.ts';
import { MmaAtom, type TiledMma } from '../../../atoms/tiled-mma.ts';
import { fromTerm } from '../../../machine/terms.ts';
import { isScalarType } from '../../../machine/type.ts';
import { type Value, isTupleValue } from '../../../machine/value.ts';
import { type ScalarType, unsignedOfBits } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { known } from '../compile/collection.ts';
import { fail } from '../compile/error.ts';
import { indexOf } from '../compile/iteration.ts';
import { plainText } from '../compile/text.ts';
import { FALSE, Instance, NONE, TRUE, flag } from '../compile/value.ts';
import { toRuntime } from './bridge.ts';
import { expect, natives } from './native.ts';

function toArgument(given: Value): DslArgument {
  if (given === NONE || given === TRUE || given === FALSE) return given === NONE ? null : given === TRUE;
  const value =
    (given instanceof Instance ? given.attributes.get('_name_')?.value : undefined) ?? toRuntime(known(given));
  if (typeof value !== 'object' || isScalarType(value)) return value;
  return isTupleValue(value) && value.every((item) => typeof item === 'number')
    ? value
    : fail('TypeError', `${plainText(given, undefined, true)} is no argument for an operation`);
}

function fromArgument(arg: DslArgument): Value {
  return arg === null ? NONE : typeof arg === 'boolean' ? flag(arg) : arg;
}

export const atomNatives = natives({
  /** The names, after `cute.nvgpu.`, of the operation classes that stand directly in a module such as `warp.`. */
  _operation_names: (_cx, prefix: string) =>
    [...DSL_OPERATIONS.keys()].filter((name) => name.startsWith(prefix) && !name.includes('.', prefix.length)),
  /** For each parameter its name, the enum that it takes or `None`, and then its default if it has one. */
  _operation_parameters: (_cx, name: string) =>
    (DSL_OPERATIONS.get(name)?.parameters ?? []).map(({ name: own, enumeration, fallback }) => [
      own,
      enumeration ?? NONE,
      ...(fallback === undefined ? [] : [fromArgument(fallback)]),
    ]),
  _build_operation(cx, name: string, args: readonly Value[]) {
    const op =
      DSL_OPERATIONS.get(name)?.build(args.map(toArgument)) ?? fail('TypeError', `there is no operation ${name}`);
    if (cx.options.arch !== undefined && !runsOn(op, cx.arch))
      fail('ValueError', `it needs ${architecturesOf(op).join(' or ')}, and the target is sm_${cx.arch}`);
    return op;
  },
  /** By its C++ name and template arguments. */
  _find_operation: (_cx, name: string, ...args: OpArgument[]) =>
    findOperation(name, args) ?? fail('TypeError', `there is no operation ${name}`),
  _unsigned_of_bits: (cx, bits: Value) =>
    unsignedOfBits(indexOf(cx, bits)) ??
    fail('ValueError', `no instruction copies ${indexOf(cx, bits)} bits at once. Use 8, 16, 32, 64 or 128`),
  _make_atom: (_cx, op: Operation, type: ScalarType) => (op.kind === 'mma' ? new MmaAtom(op) : new CopyAtom(op, type)),
  _mma_parts: (_cx, { op }: MmaAtom) => [op.thrId, op.shape, op.a, op.b, op.c],
  _copy_parts: (_cx, { op, src, dst, type }: CopyAtom) => [op.thrId, src, dst, type as ScalarType],
  _whole_copy: (_cx, value: Value) => (value instanceof ThrCopy ? value.copy : value),
  _operation_facts: (_cx, { shape, types, scale }: MmaOperation) => [
    shape,
    types.a,
    types.b,
    types.c,
    scale?.vector ?? NONE,
  ],
  /** Field.SFA, which is side 0, or Field.SFB. */
  _with_scale_factors: (_cx, atom: MmaAtom, side: number, pointer: Value) =>
    atom.with({
      scaleFactors: [0, 1].map((i) =>
        i === side ? expect(pointer, Pointer, "a tensor's .iterator") : atom.settings.scaleFactors?.[i],
      ) as [Pointer, Pointer],
    }),
  _permutation_of: (cx, { permutation }: TiledMma) => fromTerm(cx.m, permutation),
  _tiled_copy_parts: (cx, { threadValues, tiler }: TiledCopy) => [threadValues, fromTerm(cx.m, tiler)],
});
