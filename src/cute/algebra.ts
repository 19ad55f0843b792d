import { CuteError } from '../algebra/error.ts';
import { isInt } from '../algebra/int-tuple.ts';
import { Dynamic } from '../algebra/int.ts';
import { type AnyLayout, isLayout } from '../algebra/layout.ts';
import { recastLayout } from '../algebra/recast.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { type Term, isTermLeaf } from '../algebra/term.ts';
import { isTuple, someLeaf } from '../algebra/tree.ts';
import { commonVector, tensorAlignment } from '../atoms/copy-plan.ts';
import { TiledCopy } from '../atoms/tiled-copy.ts';
import { TiledMma } from '../atoms/tiled-mma.ts';
import { fromTruth } from '../machine/operators.ts';
import { Unsupported } from '../machine/signals.ts';
import { fromTerm, toTerm } from '../machine/terms.ts';
import { LAYOUT_LEFT, LAYOUT_RIGHT, type Result, Struct, Unknown, type Value, isTupleValue } from '../machine/value.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor, offsetTensor, view } from '../tensor/tensor.ts';
import { type AlgebraFunction, type Operand, algebraFunctions } from './algebra-table/table.ts';
import { Call, type Definition, fn } from './builtin.ts';
import { extremeOf } from './math.ts';
import { tuplePart } from './tuples.ts';

// The algebra's functions, extended to the other things that CuTe overloads them for.

/** On a tensor, these read its layout. */
const MEASURES = new Set(
  'size rank depth shape stride layout cosize max_common_layout .shape .stride .layout .get_1d_coord .get_hier_coord .get_flat_coord'.split(
    ' ',
  ),
);

/** On a tensor, these give a view of the same elements. */
const VIEWS = new Set(
  'flatten coalesce filter filter_zeros take composition logical_divide zipped_divide tiled_divide flat_divide .compose .tile'.split(
    ' ',
  ),
);

/** These only pack their arguments, which may be anything. */
const PACKERS = new Set(['make_shape', 'make_stride', 'make_coord', 'make_step', 'make_tile']);

/** These only move the elements of tuples about, whatever those are. */
const REARRANGERS = new Set(
  'front back take select group append prepend replace insert remove reverse repeat tuple_repeat repeat_like flatten flatten_to_tuple unflatten wrap unwrap tuple_cat zip slice dice rank depth get'.split(
    ' ',
  ),
);

/** The algebra knows only integers and layouts, so an integer stands in for each other element while it runs. */
function rearranged(f: AlgebraFunction, c: Call): Value {
  const held = new Map<Term, Value>();
  const hide = (value: Value): Term => {
    if (isTupleValue(value)) return value.map(hide);
    if (isTermLeaf(value) || (value instanceof Unknown && !value.type)) return toTerm(c.m, value);
    const isInteger = value instanceof Scalar && value.type.category !== 'float' && !value.wide;
    const standIn = isInteger ? toTerm(c.m, value) : new Dynamic(NaN);
    held.set(standIn, value);
    return standIn;
  };
  const reveal = (term: Term): Value => (isTuple(term) ? term.map(reveal) : (held.get(term) ?? fromTerm(c.m, term)));
  return reveal(checked(f, c, c.args.map(hide)));
}

function operand(c: Call, value: Value): Operand {
  return value === LAYOUT_LEFT ? 'left' : value === LAYOUT_RIGHT ? 'right' : toTerm(c.m, value);
}

function checked(f: AlgebraFunction, c: Call, args: readonly Operand[]): Term {
  const indices = c.indices();
  const result = f.call(args, indices);
  if ((f.check || f.advise) && c.m.isFresh()) {
    const findings = [...(f.check?.(args, indices, result) ?? []), ...(f.advise?.(args, indices, result) ?? [])];
    for (const message of findings) c.m.report('warning', `${f.name.replace(/^\./, '')}: ${message}`);
  }
  return result;
}

function applyAlgebra(f: AlgebraFunction, c: Call, values: readonly Value[] = c.args): Value {
  const result = checked(
    f,
    c,
    values.map((value) => operand(c, value)),
  );
  const value = f.truth && isInt(result) ? fromTruth(c.m, result) : fromTerm(c.m, result);
  const constant =
    value instanceof Scalar &&
    values.every((arg) => typeof arg === 'number' || (arg instanceof Scalar && arg.constant));
  return constant ? new Scalar(value.type, value.data, true) : value;
}

function viewOf(f: AlgebraFunction, c: Call, tensor: Tensor): Tensor {
  const rest = c.args.slice(1).map((value) => operand(c, value));
  const result = checked(f, c, [tensor.layout, ...rest]);
  const indices = c.indices();
  return view(
    tensor,
    (layout) => (layout === tensor.layout ? result : f.call([layout, ...rest], indices)) as AnyLayout,
  );
}

function dispatch(f: AlgebraFunction, c: Call): Result {
  const [first, second] = c.args;
  const { name } = f;
  if (PACKERS.has(name) && !c.args.some((arg) => arg instanceof Unknown && !arg.type))
    c.args.forEach((arg) => toTerm(c.m, arg));
  if (PACKERS.has(name)) return c.args;
  if (name === 'get' && isTupleValue(first) && (c.templateArgs.length === 1 || !someLeaf<unknown>(first, isLayout)))
    return tuplePart(c, 0, c.indices());
  if (first instanceof Struct && !PACKERS.has(name) && !/^(repeat|tuple_repeat|wrap)$/.test(name))
    throw new Unsupported(`it is not followed on \`${first.type.name}\``);
  if (REARRANGERS.has(name) && !(first instanceof Tensor)) return rearranged(f, c);
  if (
    (name === 'min' || name === 'max') &&
    c.args.length >= 2 &&
    c.args.every((arg) => arg instanceof Scalar || arg instanceof Unknown)
  ) {
    return (c.args as readonly Value[]).reduce((a, b) => extremeOf(new Call(c.m, [a, b], []), name));
  }
  if (name === 'size' && first instanceof TiledMma) return applyAlgebra(f, c, [first.threads]);
  if (name === 'size' && first instanceof TiledCopy) return fromTerm(c.m, f.call([first.threadValues], [0]));
  if (!(first instanceof Tensor)) {
    return name === 'domain_offset' && second instanceof Tensor
      ? offsetTensor(second, c.intTuple(0))
      : applyAlgebra(f, c);
  }
  if (VIEWS.has(name)) return viewOf(f, c, first);
  if (name === 'max_alignment') return tensorAlignment(first);
  if (name === 'max_common_vector' && commonVector(first, c.tensor(1)) === 0) return 0;
  if (!MEASURES.has(name) && name !== 'max_common_vector')
    throw new CuteError("it does not take a tensor. Pass the tensor's .layout()");
  return applyAlgebra(
    f,
    c,
    c.args.map((arg) => (arg instanceof Tensor ? arg.layout : arg)),
  );
}

export const algebraDefinitions: readonly Definition[] = [
  ...algebraFunctions.map((f) => ({
    name: f.name,
    signature: f.signature,
    help: f.help,
    call: (c: Call) => dispatch(f, c),
  })),
  fn('recast_layout<Old, New>(layout)', 'The layout of the same memory in elements of another type.', (c) =>
    recastLayout(c.type(0).bits, c.type(1).bits, c.args[0] instanceof Swizzle ? c.args[0] : c.anyLayout(0)),
  ),
];
