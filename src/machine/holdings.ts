import type { CopyAtom } from '../atoms/tiled-copy.ts';
import type { Buffer } from '../tensor/buffer.ts';
import { locator, sizeOf } from '../tensor/indexer.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Machine } from './machine.ts';
import type { Value } from './value.ts';
import { type Matrix, tileMatrix } from './operand-matrix.ts';

/** One value of a matrix's placement. */
export interface Held {
  readonly matrix: Matrix;
  readonly index: number;
}

interface Registers {
  /** The width of an element. A view of another width is not followed. */
  readonly bits: number;
  /** By bit address, which is the same for all threads. */
  readonly slots: Map<number, Held>;
}

interface Read {
  readonly at: Pointer['at'];
  readonly held: Held | undefined;
  readonly threads: number;
  /** How many elements of its fragment are followed. */
  readonly size: number;
}

const MOST_VALUES = 2048;

function inRegisters(pointer: unknown): pointer is Pointer {
  return pointer instanceof Pointer && pointer.buffer.space === 'register';
}

/**
 * Which element of which matrix each register of a fragment holds, whatever its value. It follows copies, conversions
 * and arithmetic on one element at a time. In doubt it forgets the whole fragment, so that no check rests on a guess.
 */
export class Holdings {
  private readonly fragments = new WeakMap<Buffer, Registers>();
  /** The last read of each followed fragment since the last store. */
  private readonly reads = new Map<Buffer, Read>();
  private hasShuffled = false;

  constructor(private readonly m: Machine) {}

  private at({ buffer, type }: Pointer, at: Pointer['at']): Held | undefined {
    const registers = this.fragments.get(buffer);
    return registers?.bits === type.bits && typeof at === 'number' ? registers.slots.get(at) : undefined;
  }

  private put({ buffer, type }: Pointer, at: Pointer['at'], held: Held | undefined): void {
    if (!held || typeof at !== 'number') return void this.fragments.delete(buffer);
    const known = this.fragments.get(buffer);
    const registers = known?.bits === type.bits ? known : { bits: type.bits, slots: new Map() };
    if (registers !== known) this.fragments.set(buffer, registers);
    registers.slots.set(at, held);
  }

  /** What each value of a tensor holds, if all are known. */
  of(tensor: Tensor): Held[] | undefined {
    const { iterator } = tensor;
    if (!inRegisters(iterator) || !this.fragments.has(iterator.buffer) || !(sizeOf(tensor) <= MOST_VALUES))
      return undefined;
    const locate = locator(tensor);
    const all = Array.from({ length: sizeOf(tensor) }, (_, i) => this.at(iterator, locate(i)));
    return all.every((held) => held !== undefined) ? all : undefined;
  }

  fill(tensor: Tensor, heldAt: ((index: number) => Held | undefined) | undefined): void {
    const { iterator } = tensor;
    if (!inRegisters(iterator)) return;
    const count = heldAt ? sizeOf(tensor) : NaN;
    if (!heldAt || !(count <= MOST_VALUES)) return void this.fragments.delete(iterator.buffer);
    const locate = locator(tensor);
    for (let i = 0; i < count; i++) this.put(iterator, locate(i), heldAt(i));
  }

  /** Runs one of CuTe's copies. `atom` is given if it moves whole matrices between the threads. */
  copy(src: Tensor, dst: Tensor, atom: CopyAtom | undefined, run: () => void): void {
    const [from, to] = [src.iterator, dst.iterator];
    if (!inRegisters(to)) return run();
    const moved = atom ? undefined : this.of(src);
    const isPlain =
      from instanceof Pointer && (!atom || (atom.type.bits === to.type.bits && atom.op.instruction === 'ldmatrix'));
    const matrix =
      isPlain && !inRegisters(from as unknown) ? tileMatrix(from.name, src, atom, this.m.mask.lanes) : undefined;
    this.write(dst, moved ? (i) => moved[i] : matrix && ((index) => ({ matrix, index })), run);
  }

  /** Runs what writes a whole tensor. Its stores of single elements do not make the rest of the fragment doubtful. */
  write(dst: Tensor, heldAt: ((index: number) => Held | undefined) | undefined, run: () => void): void {
    const { iterator } = dst;
    if (!inRegisters(iterator)) return run();
    const before = this.fragments.get(iterator.buffer);
    run();
    if (before) this.fragments.set(iterator.buffer, before);
    this.fill(dst, heldAt);
  }

  /** For a run of elements, which may be converted. */
  copyRange(from: Value, to: Pointer, count: number): void {
    if (!inRegisters(to)) return;
    if (!(from instanceof Pointer && this.fragments.has(from.buffer) && count <= MOST_VALUES))
      return void this.fragments.delete(to.buffer);
    for (let i = 0; i < count; i++) this.put(to, to.locate(i), this.at(from, from.locate(i)));
  }

  copyBits(from: Value, to: Pointer, bits: number): void {
    const unit = from instanceof Pointer ? this.fragments.get(from.buffer)?.bits : undefined;
    if (unit === undefined || !(from instanceof Pointer)) return this.copyRange(from, to, NaN);
    const type = { name: '', bits: unit };
    this.copyRange(from.with({ type }), to.with({ type }), bits / unit);
  }

  read(pointer: Pointer): void {
    const registers = inRegisters(pointer) ? this.fragments.get(pointer.buffer) : undefined;
    if (!registers) return;
    const { buffer, at } = pointer;
    this.reads.set(buffer, { at, held: this.at(pointer, at), threads: this.m.mask.count, size: registers.slots.size });
  }

  /** What was read may now be in another thread. */
  shuffled(): void {
    this.reads.clear();
    this.hasShuffled = true;
  }

  /** A stored value is taken to come from the element that was last read of the largest fragment, and not from a row's sum or the like. */
  stored(pointer: Pointer, value: Value): void {
    const { reads, hasShuffled } = this;
    if (inRegisters(pointer) && (reads.size > 0 || this.fragments.has(pointer.buffer))) {
      const own = reads.get(pointer.buffer);
      const most = Math.max(...[...reads.values()].map(({ size }) => size));
      const sources = [...reads.values()].filter(({ size }) => size === most);
      const isWhole = ({ threads }: Read): boolean => threads === this.m.mask.count;
      const isConstant = reads.size === 0 && !hasShuffled && value instanceof Scalar && typeof value.data === 'number';
      const isInPlace = own?.held && own.at === pointer.at && (isWhole(own) || !hasShuffled);
      const isMove = !own && sources.every((read) => isWhole(read) && read.held?.index === sources[0].held?.index);
      if (!isConstant && !isInPlace) this.put(pointer, pointer.at, isMove ? sources.at(0)?.held : undefined);
    }
    if (reads.size > 0) reads.clear();
    this.hasShuffled = false;
  }
}

/** Undefined where nothing is followed: on the host, in `decltype`, in a rerun, and in a run that holds all data. */
export function holdingsOf(m: Machine): Holdings | undefined {
  if (m.mode !== 'inspect' || m.unevaluated > 0 || !m.launch || m.rerun) return undefined;
  return (m.recorder.holdings ??= new Holdings(m));
}
