import { makeLayout } from '../../algebra/construction.ts';
import { valueOf } from '../../algebra/int.ts';
import { Layout } from '../../algebra/layout.ts';
import { cosize, dynamicParts, hasBasis, rank, size } from '../../algebra/measure.ts';
import { wrap } from '../../algebra/tree.ts';
import { CopyAtom } from '../../atoms/tiled-copy.ts';
import { tmaOf } from '../../atoms/tma-operation.ts';
import { reachable } from '../../machine/merge.ts';
import type { Launch, Trace } from '../../machine/trace.ts';
import { isScalarType, pointee } from '../../machine/type.ts';
import { Struct, type Value } from '../../machine/value.ts';
import { CHAR, type ScalarType } from '../../numerics/scalar-type.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { Tensor } from '../../tensor/tensor.ts';

/** A buffer in global memory that a launch is given, as `inspect` saw it. */
export interface Operand {
  /** The parameter that holds it. */
  readonly name: string;
  /** Any name that the user may call it by. */
  readonly aliases: readonly string[];
  /** Its place among `buffersOf` the launch. */
  readonly position: number;
  readonly type: ScalarType;
  /** In bits. */
  readonly at: number;
  readonly layout: Layout;
  /** The tensor that gives the layout. Without one it is assumed. */
  readonly tensor?: string;
  /** Set if that is one of CuTe's, and no `TensorRef`. */
  readonly isOfCute: boolean;
  readonly isOnlyWritten: boolean;
}

function flatten(name: string, value: Value): [string, Value][] {
  return value instanceof Struct
    ? [...value.fields].flatMap(([field, cell]) => flatten(`${name}.${field}`, cell.value))
    : [[name, value]];
}

/** The arguments of a launch, with the members of its structs. */
export function parametersOf({ args = [], names = [] }: Pick<Launch, 'args' | 'names'>): [string, Value][] {
  return args.flatMap((arg, i) => flatten(names[i] || `argument${i + 1}`, arg));
}

export function numberNamed(launch: Launch, pattern: RegExp): number | undefined {
  const found = parametersOf(launch).find(([name]) => pattern.test(name.replace(/.*\./, '')))?.[1];
  const data = found instanceof Scalar ? found.data : found;
  return typeof data === 'number' ? data : undefined;
}

/** Each with the first parameter that reaches it. */
export function buffersOf(launch: Launch): [Buffer, [string, Value]][] {
  const found = new Map<Buffer, [string, Value]>();
  for (const parameter of parametersOf(launch)) {
    for (const target of reachable(parameter[1]))
      if (target instanceof Buffer && target.space === 'global' && !found.has(target)) found.set(target, parameter);
  }
  return [...found];
}

interface View {
  readonly name: string;
  readonly pointer: Pointer;
  readonly layout: Layout;
  readonly isOfStruct?: boolean;
}

const TENSOR_MAP = 'its tensor map';

function withoutSingleBatch(tensor: Tensor): Tensor {
  const { iterator, layout } = tensor;
  const isSingle = layout instanceof Layout && rank(layout) === 3 && valueOf(size(layout, 2)) === 1;
  return isSingle
    ? new Tensor(iterator, new Layout(wrap(layout.shape).slice(0, 2), wrap(layout.stride).slice(0, 2)))
    : tensor;
}

/** The first of the largest matrices that the host, this kernel or one of its TMA atoms lays over most of the buffer. */
function viewOf({ bindings }: Trace, launch: Launch, buffer: Buffer): View | undefined {
  const named = bindings.flatMap(({ name, path, samples: [{ value, isOfStruct }] }) =>
    path.launch && path.launch !== launch ? [] : { name, value, isOfStruct },
  );
  const mapped = parametersOf(launch).flatMap(([, atom]) => {
    const global = atom instanceof CopyAtom ? tmaOf(atom)?.descriptor?.global : undefined;
    return global ? { name: TENSOR_MAP, value: withoutSingleBatch(global), isOfStruct: false } : [];
  });
  const views = [...named, ...mapped].flatMap(({ name, value, isOfStruct }) => {
    if (!(value instanceof Tensor)) return [];
    const { iterator: pointer, layout } = value;
    if (!(pointer instanceof Pointer && pointer.buffer === buffer && layout instanceof Layout) || hasBasis(layout))
      return [];
    const numbers = [pointer.at, ...dynamicParts(layout).map(({ data }) => data)];
    const isExact = numbers.every((n) => typeof n === 'number' && !Number.isNaN(n));
    const covers =
      buffer.bits === Infinity ||
      4 * Math.max(valueOf(cosize(layout)), valueOf(size(layout))) * pointer.type.bits > buffer.bits;
    return isExact && covers && [2, 3].includes(rank(layout)) && !value.step
      ? [{ name, pointer, layout, isOfStruct }]
      : [];
  });
  return views.toSorted((a, b) => valueOf(size(b.layout)) - valueOf(size(a.layout)))[0];
}

/** The parameters that are called like a matrix's rows and columns. */
export function namedShape(launch: Launch): (number | undefined)[] {
  const names = [/^(m|h|(num_?|n_?)?rows?|height|ny)$/i, /^(n|w|(num_?|n_?)?col(umn)?s?|width|nx)$/i];
  return names.map((name) => numberNamed(launch, name));
}

function wholeParameters(launch: Launch): number[] {
  const all = parametersOf(launch).map(([, value]) => (value instanceof Scalar ? value.data : value));
  return all.filter((value): value is number => typeof value === 'number' && Number.isInteger(value) && value > 1);
}

/** What a buffer of unknown size and shape is given. */
const ASSUMED_SIDE = 512;

/** Row-major shapes for buffers of these lengths: those of a GEMM if they can be, and otherwise as square as may be. */
function assumedShapes(launch: Launch, lengths: readonly number[]): number[][] {
  const [a, b, c] = lengths;
  const [M = Math.sqrt((a * c) / b), N = c / M, K = a / M] = [/^m$/i, /^n$/i, /^k$/i].map((name) =>
    numberNamed(launch, name),
  );
  const gemm = [
    [M, K],
    [K, N],
    [M, N],
    [M, N],
  ];
  const fits = ([rows, columns]: readonly (number | undefined)[], length: number): boolean =>
    Number.isInteger(rows) &&
    Number.isInteger(columns) &&
    (length === Infinity || Number(rows) * Number(columns) === length);
  if ([3, 4].includes(lengths.length) && lengths.every((length, i) => fits(gemm[i], length))) return gemm;
  const [rows, columns] = namedShape(launch);
  const numbers = wholeParameters(launch);
  return lengths.map((length) => {
    if (fits([rows, columns], length)) return [Number(rows), Number(columns)];
    if (length === Infinity) return [ASSUMED_SIDE, ASSUMED_SIDE];
    const pair = numbers.flatMap((x, i) => numbers.slice(i + 1).map((y) => [x, y])).find((own) => fits(own, length));
    if (pair) return pair;
    let height = Math.floor(Math.sqrt(length));
    while (length % height !== 0) height--;
    return [height, length / height];
  });
}

/** The host's pointers to a buffer. They know its elements where a kernel is given `void*`, and counts in bytes. */
function hostPointers({ bindings }: Trace, buffer: Buffer): Pointer[] {
  return bindings
    .flatMap(({ name, path, samples }) => (path.launch ? [] : flatten(name, samples[0].value)))
    .flatMap(([, value]) => (value instanceof Pointer && value.buffer === buffer ? value : []));
}

/**
 * For a column-major result, a library runs its row-major kernel on Dᵀ = Bᵀ·Aᵀ. Its first parameter then holds the buffer
 * that the host calls B, and its second the one called A.
 */
function isTransposedProblem([first, second]: readonly { name: string; buffer: Buffer }[]): boolean {
  const swapped = (b = '', a = ''): boolean =>
    [...b].some(
      (letter, i) => /b/i.test(letter) && `${b.slice(0, i)}a${b.slice(i + 1)}`.toLowerCase() === a.toLowerCase(),
    );
  return (
    swapped(first?.buffer.name, second?.buffer.name) && swapped(second?.name, first?.name) && first.name.includes('.')
  );
}

/** `params.epilogue.ptr_C` goes by `ptr_C`, and `params.ref_A.ptr_` by `ref_A`. */
function shortName(path: string): string {
  const fields = path.split('.');
  return (fields.length > 2 && fields.findLast((field) => !/^_?(ptr|data|pointer)_?$/.test(field))) || path;
}

export function operandsOf(trace: Trace, launch: Launch): Operand[] {
  const found = buffersOf(launch).flatMap(([buffer, [name, given]], position) => {
    const view = viewOf(trace, launch, buffer);
    const accesses = trace.accesses.filter(({ path, pointer }) => path.launch === launch && pointer.buffer === buffer);
    const own = [view?.pointer, given instanceof Tensor ? given.iterator : given].filter(
      (each) => each instanceof Pointer,
    );
    const used = accesses.slice(0, 1).map(({ pointer }) => pointer);
    const pointers = [...own, ...used];
    // PTX and iterators count in bytes, and a tensor map may take any elements as unsigned integers of their width.
    const isFloat = ({ type }: Pointer): boolean => 'category' in type && type.category === 'float';
    const types = (
      view?.name === TENSOR_MAP
        ? [
            ...hostPointers(trace, buffer).filter(({ type }) => type.bits === view.pointer.type.bits),
            ...own.filter(isFloat),
          ]
        : [...own, ...used.filter(({ type }) => type !== CHAR), ...hostPointers(trace, buffer), ...used]
    ).map(pointee);
    const type = types.find(isScalarType);
    const at = pointers.at(0)?.at;
    const start = typeof at === 'number' && (view || given instanceof Pointer) ? at : 0;
    if (!type || type.bits > 64 || !(buffer.bits - start >= type.bits)) return [];
    const isOnlyWritten = accesses.length > 0 && accesses.every(({ op }) => op === 'st');
    return [{ buffer, view, own: { name, position, type, at: start, isOnlyWritten } }];
  });
  const shapes = assumedShapes(
    launch,
    found.map(({ buffer, own }) => Math.floor((buffer.bits - own.at) / own.type.bits)),
  );
  const isTransposed = isTransposedProblem(found.map(({ buffer, own: { name } }) => ({ name, buffer })));
  const shortNames = found.map(({ own }) => shortName(own.name));
  const operands = found.map(({ buffer, view, own }, i): Operand => {
    const isPlain = shortNames.indexOf(shortNames[i]) === shortNames.lastIndexOf(shortNames[i]);
    const name = (isTransposed && buffer.name) || (isPlain ? shortNames[i] : own.name);
    const assumed = isTransposed ? makeLayout(shapes[i].toReversed(), 'left') : makeLayout(shapes[i], 'right');
    return {
      ...own,
      name,
      aliases: [...new Set([name, own.name, ...(view ? [view.name] : []), buffer.name])],
      layout: view?.layout ?? assumed,
      tensor: view?.name,
      isOfCute: view !== undefined && !view.isOfStruct,
    };
  });
  return isTransposed ? [operands[1], operands[0], ...operands.slice(2)] : operands;
}
