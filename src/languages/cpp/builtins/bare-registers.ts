import { CuteError } from '../../../algebra/error.ts';
import type { CopyOperation, MmaOperation, Operation, RegisterFile } from '../../../atoms/catalogue/operation.ts';
import { isTmaOperation } from '../../../atoms/tma-operation.ts';
import { Builtin, type Call, fn } from '../../../cute/builtin.ts';
import { convert } from '../../../machine/conversion.ts';
import type { Machine } from '../../../machine/machine.ts';
import { load, spill, store } from '../../../machine/memory.ts';
import { operate } from '../../../machine/operators.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { atOnce } from '../../../machine/step.ts';
import { Cell, NOTHING, type Result, Stored, intValue, isRef } from '../../../machine/value.ts';
import { DOUBLE, FLOAT } from '../../../numerics/scalar-type.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import type { Argument } from '../../ptx/registers.ts';
import { runPtx } from '../../ptx/run.ts';

// `Op::fma` and `Op::copy` of the catalogue's operations are their PTX, with the arguments in CuTe's order.

/** Takes a call's arguments in turn, and gives the text of the operands that they become. */
class Operands {
  readonly args: Argument[] = [];

  constructor(
    private readonly m: Machine,
    private readonly refs: readonly Result[],
  ) {}

  one(constraint: string, fallback?: Result): string {
    const place = this.refs.at(this.args.length) ?? fallback;
    if (place === undefined) throw new CuteError(`it needs more than ${this.refs.length} arguments`);
    return `%${this.args.push({ constraint, place }) - 1}`;
  }

  vector({ type, count }: RegisterFile, access = ''): string {
    const constraint = access + (type === FLOAT ? 'f' : type === DOUBLE ? 'd' : 'r');
    return `{${Array.from({ length: count }, () => this.one(constraint)).join()}}`;
  }

  /** Memory is passed as a reference to it. */
  address(): string {
    const ref = this.refs.at(this.args.length);
    const place =
      ref instanceof Stored ? ref.pointer : ref instanceof Cell ? spill(this.m, ref) : ref && load(this.m, ref);
    if (place === undefined) return this.one('l');
    return `[%${this.args.push({ constraint: 'l', place }) - 1}]`;
  }
}

function mmaText(op: MmaOperation, take: Operands): string | undefined {
  const { ptx, registers, sources, majors, negated, types } = op;
  if (op.arithmetic === 'complex' || op.sparsity || op.scale) return undefined;
  if (sources.b === 'registers')
    return `${ptx} ${take.vector(registers.d, '=')}, ${(['a', 'b', 'c'] as const).map((side) => take.vector(registers[side])).join()};`;
  const a =
    sources.a === 'registers' ? take.vector(registers.a) : sources.a === 'tmem' ? `[${take.one('r')}]` : take.one('l');
  const b = take.one('l');
  if (op.ctaGroup) {
    const [sums, accumulate, descriptor] = [take.one('r'), take.one('r'), take.one('l')];
    // The instruction descriptor is the upper half of the last argument, and one thread of the warp issues the MMA.
    return `{ .reg .b32 low, high; .reg .pred one; mov.b64 {low, high}, ${descriptor}; elect.sync _|one, -1; @one ${ptx} [${sums}], ${a}, ${b}, high, ${accumulate}${op.accumulatorShift ? `, ${op.accumulatorShift}` : ''}; }`;
  }
  const sides = sources.a === 'registers' ? (['b'] as const) : (['a', 'b'] as const);
  const signs = types.d.category === 'float' ? [negated?.a, negated?.b].map((isNegated) => (isNegated ? -1 : 1)) : [];
  const transposes = types.b.bits === 16 ? sides.map((side) => Number(majors?.[side] === 'MN')) : [];
  return `${ptx} ${[take.vector(registers.c, '+'), a, b, take.one('r', intValue(1)), ...signs, ...transposes].join()};`;
}

const COPY_OPERANDS: Partial<
  Record<CopyOperation['instruction'], (take: Operands, src: RegisterFile, dst: RegisterFile) => string[]>
> = {
  ldmatrix: (take, _src, dst) => [take.address(), take.vector(dst, '=')],
  stmatrix: (take, src) => [take.vector(src), take.address()],
  movmatrix: (take) => [take.one('r'), take.one('=r')],
  'tcgen05.ld': (take, _src, dst) => [`[${take.one('r')}]`, take.vector(dst, '=')],
  'tcgen05.st': (take, src) => [take.vector(src), `[${take.one('r')}]`],
  'tcgen05.cp': (take) => [take.one('l'), `[${take.one('r')}]`],
  'cp.async.ca': (take) => [take.address(), take.address()],
  'cp.async.cg': (take) => [take.address(), take.address()],
};

/** `copy(from, barrier, to, bytes)` into shared memory, and `copy(from, to, bytes)` out of it. */
function bulkText({ ptx }: CopyOperation, take: Operands, isLoad: boolean): string {
  const [source, barrier, target] = [take.one('l'), isLoad ? `, [${take.one('l')}]` : '', take.one('l')];
  return `${ptx} [${target}], [${source}], ${take.one('r')}${barrier};`;
}

function copyText(op: CopyOperation, take: Operands): string | undefined {
  const { ptx, instruction, registers, zeroFill } = op;
  const { src, dst } = registers;
  if (isTmaOperation(op) && op.tma.isBulk && op.tma.direction !== 'either')
    return bulkText(op, take, op.tma.direction === 'load');
  if (/\.red\.|16x32bx2|m16n16/.test(ptx)) return undefined;
  // CuTe's functions take the source first, and PTX the destination.
  const [source, target] = COPY_OPERANDS[instruction]?.(take, src, dst) ?? [];
  if (source === undefined) return undefined;
  if (!instruction.startsWith('cp.async')) return `${ptx} ${target}, ${source};`;
  const bytes = src.type.bits / 8;
  return `${ptx} ${target}, ${source}, ${bytes}${zeroFill ? `, ${bytes} * ${take.one('b')}` : ''};`;
}

function run(op: Operation, { m, refs, args }: Call): Result {
  const target = refs.at(op.kind === 'mma' ? 0 : 1);
  if (op.ptx === '' && target !== undefined && isRef(target) && args.length === (op.kind === 'mma' ? 4 : 2)) {
    const value = op.kind === 'mma' ? operate(m, '+', operate(m, '*', args[1], args[2]), args[3]) : args[0];
    store(m, target, convert(m, value, op.kind === 'mma' ? op.types.d : op.registers.dst.type));
    return NOTHING;
  }
  const take = new Operands(m, refs);
  const text = op.kind === 'mma' ? mmaText(op, take) : copyText(op, take);
  if (text !== undefined) return (atOnce(runPtx(m, text, take.args)), NOTHING);
  // Its results are passed by reference, and must not keep their old values.
  const unknown = m.recover(new Unsupported(`${op.name} is not followed on bare registers`));
  const { src, dst } =
    op.kind === 'mma'
      ? { src: { count: op.sources.b === 'registers' ? 0 : op.registers.a.count + 1 }, dst: op.registers.d }
      : op.registers;
  for (const place of refs.slice(src.count, src.count + (op.kind === 'mma' && op.ctaGroup ? 0 : dst.count)))
    if (isRef(place)) store(m, place, unknown);
  return NOTHING;
}

export function onRegisters(op: Operation): Builtin {
  const takesAddress = ({ buffer }: Pointer): boolean =>
    /^(..matrix|cp\.async)/.test(op.ptx) && buffer.space !== 'register';
  return new Builtin({ ...fn(op.kind === 'mma' ? 'fma' : 'copy', '', (c) => run(op, c)), takesAddress });
}
