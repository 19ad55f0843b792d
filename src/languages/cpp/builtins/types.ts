import { makeLayout } from '../../../algebra/construction.ts';
import { CuteError } from '../../../algebra/error.ts';
import { Basis, _, asInt } from '../../../algebra/int-tuple.ts';
import { Dynamic } from '../../../algebra/int.ts';
import { ComposedLayout, Layout, type Mapping, PointerFlag, type Tiler, isLayout } from '../../../algebra/layout.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { MAX_RANK, wrap } from '../../../algebra/tree.ts';
import type { Operation } from '../../../atoms/catalogue/operation.ts';
import { withBits } from '../../../atoms/catalogue/tma-copy.ts';
import { CopyAtom, ThrCopy, TiledCopy } from '../../../atoms/tiled-copy.ts';
import { MmaAtom, ThrMma, TiledMma, asTile } from '../../../atoms/tiled-mma.ts';
import { isTmaOperation } from '../../../atoms/tma-operation.ts';
import { asIntTuple, asType, constantOf } from '../../../cute/builtin.ts';
import { convert, zeroValue } from '../../../machine/conversion.ts';
import { allocateLocal, load } from '../../../machine/memory.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { describeKind } from '../../../machine/summary.ts';
import { fromTerm, toTerm } from '../../../machine/terms.ts';
import {
  type Type,
  ValueType,
  isConstType,
  isScalarType,
  isStaticType,
  pointee,
  referenceOf,
  typeOf,
} from '../../../machine/type.ts';
import {
  LAYOUT_LEFT,
  LAYOUT_RIGHT,
  Struct,
  Unknown,
  type Value,
  intValue,
  isOperation,
  isTupleValue,
} from '../../../machine/value.ts';
import { BOOL, INT, type ScalarType } from '../../../numerics/scalar-type.ts';
import { Counter, Pointer, isIterator } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { type Context, contextOf } from '../compile/context.ts';
import { Stream } from '../compile/stream.ts';
import type { TypeContext } from '../types/context.ts';
import { LibraryTemplate, type TemplateRule, argument, exampleOf } from '../types/library-template.ts';
import { recordOf } from '../types/member-lookup.ts';
import { UserRecord } from '../types/record.ts';
import { InitList, type Template } from '../types/scope.ts';
import { instantiate } from '../types/template.ts';
import { ownOperation } from './own-atoms.ts';
import { textFrom } from './string.ts';

/** A program may teach CuTe its own atoms and functions, so a struct of its own is no error. */
function requireLibraryValue(example: Value, what: string): void {
  if (example instanceof Struct) throw new Unsupported(`\`${example.type.name}\` as ${what} is not modelled`);
}

function exampleAs<T extends Value>(cx: Context, arg: Value, what: string, test: (value: Value) => value is T): T {
  const example = exampleOf(cx, arg);
  if (test(example)) return example;
  requireLibraryValue(example, what);
  throw new CuteError(`expected ${what}, but got ${describeKind(example)}`);
}

export const anyLayoutOf = (cx: Context, arg: Value): Layout | ComposedLayout =>
  exampleAs(cx, arg, 'a layout', isLayout);
const layoutOf = (cx: Context, arg: Value): Layout => exampleAs(cx, arg, 'a plain layout', (x) => x instanceof Layout);
const mappingOf = (cx: Context, arg: Value): Mapping =>
  exampleAs(cx, arg, 'a layout or a swizzle', (x) => isLayout(x) || x instanceof Swizzle);
const tilerOf = (cx: Context, arg: Value): Tiler => toTerm(cx.m, exampleOf(cx, arg)) as Tiler;

function operationOf<K extends Operation['kind']>(cx: Context, arg: Value, kind: K): Extract<Operation, { kind: K }> {
  const example = ownOperation(cx, arg, kind) ?? exampleOf(cx, arg);
  const op = example instanceof MmaAtom ? example.op : example;
  if (isOperation(op) && op.kind === kind) return op as Extract<Operation, { kind: K }>;
  requireLibraryValue(example, 'an instruction');
  throw new CuteError(`expected ${kind === 'mma' ? 'an MMA' : 'a copy'} operation, but got ${describeKind(example)}`);
}

const typesOf = (cx: TypeContext, ...terms: Parameters<typeof fromTerm>[1][]): Value[] =>
  terms.map((term) => typeOf(fromTerm(cx.m, term)));

/** A template whose instances are values of one class. */
function valued(
  signature: string,
  help: string,
  make: (cx: Context, args: readonly Value[]) => Value,
  rest: Omit<TemplateRule, 'make'> = {},
): LibraryTemplate {
  return new LibraryTemplate(signature, help, {
    ...rest,
    make: (cx, args) => new ValueType(make(contextOf(cx.m), args)),
  });
}

function tuple(name: string, help: string): LibraryTemplate {
  const element = (cx: Context, arg: Value): Value => {
    if (referenceOf(arg) === '&' && !isConstType(arg))
      throw new Unsupported('a tuple of references is only followed from `tie`');
    return exampleOf(cx, arg);
  };
  return valued(`${name}<Ts…>`, help, (cx, args) => args.map((arg) => element(cx, arg)), {
    split: (_cx, x) => (isTupleValue(x) ? x.map(typeOf) : undefined),
    isVariadic: true,
    keepsQualifiers: true,
    maker: 'make_tuple',
  });
}

/** With no `fixed` type for its value, it is `C<N>`, or names the type first, as `integral_constant<int, 4>` does. */
function constant(signature: string, fixed?: ScalarType): LibraryTemplate {
  const typed = signature.includes('T,');
  return new LibraryTemplate(signature, 'An integer that is known at compile time. It prints as _N.', {
    make(cx, args) {
      const given = argument(args, Number(typed));
      const number = recordOf(given) ? cx.builtInValue(given) : given;
      const type =
        fixed ??
        (typed ? args[0] : number instanceof Scalar && (number.type === BOOL || number.type.identity) && number.type);
      const value = constantOf(number);
      return new ValueType(type === BOOL ? Number(value !== 0) : value, isScalarType(type) ? type : undefined);
    },
    split: (_cx, x, type = INT) =>
      typeof x === 'number' ? [...(typed ? [type] : []), new Scalar(type, x, true)] : undefined,
  });
}

function sequence(name: string, typed = false): LibraryTemplate {
  return valued(
    `${name}<${typed ? 'T, ' : ''}Is…>`,
    'A list of compile-time integers.',
    (_cx, args) => args.slice(Number(typed)).map(constantOf),
    {
      split: (_cx, x) =>
        isTupleValue(x) && x.every((n) => typeof n === 'number')
          ? [...(typed ? [INT] : []), ...x.map((n) => intValue(n, true))]
          : undefined,
      isVariadic: true,
    },
  );
}

function range(from: number, to: number): number[] {
  if (to - from > MAX_RANK) throw new CuteError(`a sequence of ${to - from} is past the limit of ${MAX_RANK}`);
  return Array.from({ length: Math.max(0, to - from) }, (_item, i) => from + i);
}

function counted(name: string): LibraryTemplate {
  return valued(`${name}<N>`, 'The compile-time integers 0 to N - 1.', (_cx, args) =>
    range(0, constantOf(argument(args, Math.max(0, args.length - 1)))),
  );
}

function unnameable(signature: string, help: string, split: TemplateRule['split']): LibraryTemplate {
  const make = (): never => {
    throw new Unsupported('this type is only followed where its arguments are deduced');
  };
  return new LibraryTemplate(signature, help, { make, split });
}

export function engineOf(cx: TypeContext, { iterator, owns }: Tensor): Value {
  const args =
    owns && iterator instanceof Pointer
      ? [pointee(iterator), intValue(iterator.buffer.bits / iterator.type.bits, true)]
      : [typeOf(iterator instanceof Pointer ? iterator.with({}) : iterator)];
  return load(cx.m, instantiate(cx, cx.cuteName(args.length > 1 ? 'ArrayEngine' : 'ViewEngine') as Template, args));
}

function tensorOfType(cx: Context, args: readonly Value[]): Value {
  const [engine, layout] = [asType(argument(args, 0)), anyLayoutOf(cx, argument(args, 1))];
  if (!(engine instanceof UserRecord && engine.isLibrary))
    throw new Unsupported(`the engine ${engine.name} is not modelled`);
  const [first, length] = engine.args;
  if (length === undefined) return new Tensor(exampleAs(cx, first, 'an iterator', isIterator), layout);
  return new Tensor(allocateLocal(cx.m, first as Type, constantOf(length)), layout, undefined, true);
}

export const libraryTypes: readonly LibraryTemplate[] = [
  constant('Int<N>', INT),
  constant('bool_constant<B>', BOOL),
  ...['C<N>', 'constant<T, N>', 'integral_constant<T, N>'].map((signature) => constant(signature)),
  tuple('Shape', 'A tuple of extents, which may nest.'),
  tuple('Stride', 'A tuple of strides, nested like its shape.'),
  tuple('Step', 'A tuple that orders modes, or with X drops them.'),
  tuple('Coord', 'A tuple of coordinates.'),
  tuple('Tile', 'A tiler: one layout, extent or _ for each mode.'),
  tuple('tuple', 'A tuple.'),
  tuple('ArithmeticTuple', 'A tuple that adds like a vector.'),
  ...['seq', 'int_sequence', 'index_sequence'].map((name) => sequence(name)),
  sequence('integer_sequence', true),
  ...['make_seq', 'make_int_sequence', 'make_index_sequence', 'make_integer_sequence'].map(counted),
  valued('make_rseq<N>', 'The compile-time integers N - 1 down to 0.', (_cx, args) =>
    range(0, constantOf(argument(args, 0))).reverse(),
  ),
  ...['make_range', 'make_int_range'].map((name) =>
    valued(`${name}<Begin, End>`, 'The compile-time integers Begin to End - 1.', (_cx, args) =>
      range(constantOf(argument(args, 0)), constantOf(argument(args, 1))),
    ),
  ),
  valued(
    'E<Is…>',
    'The unit stride along one axis of a coordinate.',
    (_cx, args) => new Basis(1, args.map(constantOf)),
  ),
  valued(
    'ScaledBasis<T, Is…>',
    'A stride along one axis of a coordinate.',
    (cx, args) => new Basis(asInt(asIntTuple(cx.m, exampleOf(cx, argument(args, 0)))), args.slice(1).map(constantOf)),
  ),
  valued(
    'Layout<Shape, Stride>',
    'A function from the coordinates of the shape to offsets. With no stride it is compact and column-major.',
    (cx, args) => {
      const shape = asIntTuple(cx.m, exampleOf(cx, argument(args, 0)));
      const stride = args.length > 1 ? exampleOf(cx, args[1]) : LAYOUT_LEFT;
      return makeLayout(
        shape,
        stride === LAYOUT_LEFT ? 'left' : stride === LAYOUT_RIGHT ? 'right' : asIntTuple(cx.m, stride),
      );
    },
    { split: (cx, x) => (x instanceof Layout ? typesOf(cx, x.shape, x.stride) : undefined), maker: 'make_layout' },
  ),
  valued(
    'Swizzle<B, M, S>',
    'XORs B bits of an offset into those S places lower, and leaves the lowest M bits alone.',
    (_cx, args) =>
      new Swizzle(constantOf(argument(args, 0)), constantOf(argument(args, 1)), constantOf(args[2] ?? args[0])),
    { split: (_cx, x) => (x instanceof Swizzle ? [x.bits, x.base, x.shift].map((n) => intValue(n, true)) : undefined) },
  ),
  valued(
    'smem_ptr_flag_bits<Bits>',
    'Marks a swizzle that acts on byte addresses in shared memory.',
    (_cx, args) => new PointerFlag(constantOf(argument(args, 0))),
  ),
  valued(
    'ComposedLayout<A, Offset, B>',
    'The function A(Offset + B(c)). A is usually a swizzle.',
    (cx, args) => {
      const offset = exampleOf(cx, argument(args, 1));
      return new ComposedLayout(
        mappingOf(cx, args[0]),
        offset instanceof PointerFlag ? offset : asIntTuple(cx.m, offset),
        mappingOf(cx, argument(args, 2)),
      );
    },
    {
      split: (cx, x) => (x instanceof ComposedLayout ? typesOf(cx, x.outer, x.offset, x.inner) : undefined),
      maker: 'make_composed_layout',
    },
  ),
  valued(
    'counting_iterator<T>',
    'An iterator whose elements count up from its start.',
    (_cx, args) => {
      const type = asType(args[0] ?? INT);
      return new Counter(new Dynamic(0), isScalarType(type) ? type : INT);
    },
    { maker: 'make_counting_iterator' },
  ),
  valued('Tensor<Engine, Layout>', 'A layout over a pointer, or over an array of its own.', tensorOfType, {
    split: (cx, x) => (x instanceof Tensor ? [engineOf(cx, x), typeOf(x.layout)] : undefined),
    maker: 'make_tensor',
  }),
  valued(
    'MMA_Traits<Op>',
    "An MMA instruction's shape, types and thread-value layouts.",
    // In CUTLASS 4.3 some operations have no parameters of their own, and their traits take them.
    (cx, args) => {
      const op = argument(args, 0);
      return operationOf(cx, op instanceof LibraryTemplate ? op.instance(cx, args.slice(1)) : op, 'mma');
    },
    {
      split: (_cx, x) => (isOperation(x) ? [typeOf(x)] : undefined),
    },
  ),
  valued(
    'Copy_Traits<Op>',
    "A copy instruction's thread-bit layouts.",
    (cx, args) => {
      const op = operationOf(cx, argument(args, 0), 'copy');
      return isTmaOperation(op) && args.length > 1 ? withBits(op, constantOf(args[1])) : op;
    },
    {
      split: (_cx, x) => (isOperation(x) ? [typeOf(x)] : undefined),
    },
  ),
  valued(
    'MMA_Atom<Op>',
    'One MMA instruction, ready to be tiled.',
    (cx, args) => new MmaAtom(operationOf(cx, argument(args, 0), 'mma')),
    {
      split: (_cx, x) => (x instanceof MmaAtom ? [typeOf(x.op)] : undefined),
    },
  ),
  valued(
    'TiledMMA<Atom, AtomLayoutMNK, PermutationMNK>',
    'MMA atoms laid over threads, and repeated over values to cover a tile.',
    (cx, args) => {
      const [op, atoms] = [operationOf(cx, argument(args, 0), 'mma'), layoutOf(cx, argument(args, 1))];
      return new TiledMma(op, atoms, args.length > 2 ? wrap(asTile(op, atoms, tilerOf(cx, args[2]))) : [_, _, _]);
    },
    {
      split: (cx, x) =>
        x instanceof TiledMma ? [typeOf(new MmaAtom(x.op)), ...typesOf(cx, x.atomLayout, x.permutation)] : undefined,
    },
  ),
  unnameable('ThrMMA<TiledMMA, Coord>', "One thread's view of a tiled MMA.", (_cx, x) =>
    x instanceof ThrMma ? [typeOf(new TiledMma(x.op, x.atomLayout, x.permutation)), INT] : undefined,
  ),
  valued(
    'Copy_Atom<Op, T>',
    'One copy instruction on values of type T, ready to be tiled.',
    (cx, args) => new CopyAtom(operationOf(cx, argument(args, 0), 'copy'), asType(argument(args, 1))),
    {
      split: (_cx, x) => (x instanceof CopyAtom ? [typeOf(x.op), x.type as Value] : undefined),
    },
  ),
  valued(
    'TiledCopy<Atom, LayoutTV, Tiler>',
    'A copy atom laid over threads and values to cover a tile.',
    (cx, args) =>
      new TiledCopy(
        exampleAs(cx, argument(args, 0), 'a Copy_Atom', (x) => x instanceof CopyAtom),
        layoutOf(cx, argument(args, 1)),
        tilerOf(cx, argument(args, 2)),
      ),
    {
      split: (cx, x) =>
        x instanceof TiledCopy
          ? [typeOf(new CopyAtom(x.op, x.type)), ...typesOf(cx, x.threadValues, x.tiler)]
          : undefined,
    },
  ),
  unnameable('ThrCopy<TiledCopy, Index>', "One thread's view of a tiled copy.", (_cx, x) =>
    x instanceof ThrCopy ? [typeOf(x.copy), INT] : undefined,
  ),
];

/** `T(args…)` or `T{args…}` for one of CuTe's types. */
export function constructLibraryValue(cx: Context, type: ValueType, args: readonly Value[]): Value {
  const { m } = cx;
  const { example } = type;
  const [first] = args;
  if (typeof example === 'string') return textFrom(m, args);
  if (example instanceof Stream) return Object.assign(new Stream('string'), { text: textFrom(m, args.slice(0, 1)) });
  if (args.length === 1 && (first instanceof Unknown || typeOf(first).name === type.name)) return first;
  if (isTupleValue(example)) {
    const items = args.length === 1 && isTupleValue(first) && first.length === example.length ? first : args;
    if (items.length !== example.length)
      throw new CuteError(`the tuple ${type.name} has ${example.length} elements, and got ${items.length}`);
    return items.map((item, i) => (typeof example[i] === 'number' ? example[i] : convert(m, item, typeOf(example[i]))));
  }
  if (example instanceof Layout) {
    const [shape, stride] = [example.shape, example.stride].map((part, i) => {
      const partType = typeOf(fromTerm(m, part));
      const given = args[i] instanceof InitList ? args[i].items.map((item) => load(m, item)) : args[i];
      return asIntTuple(m, given === undefined ? zeroValue(m, partType) : convert(m, given, partType));
    });
    return new Layout(shape, stride);
  }
  if (example instanceof Tensor && isIterator(first) && isLayout(args[1])) return new Tensor(first, args[1]);
  if (example instanceof ComposedLayout && args.length === 3)
    return new ComposedLayout(first as Mapping, asIntTuple(m, args[1]), args[2] as Mapping);
  if (example instanceof Counter && example.type)
    return new Counter(asIntTuple(m, convert(m, first, example.type)), example.type);
  if (example instanceof Pointer && example.tag === 'tmem' && !(first instanceof Pointer))
    return convert(m, first, type);
  if (example instanceof Pointer && first instanceof Pointer)
    return first.with({ tag: example.tag, type: pointee(example) });
  if (isStaticType(type)) return example;
  throw new Unsupported(`this way to make ${type.name} is not modelled`);
}
