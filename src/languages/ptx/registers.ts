import { type Lanes, mapLanes } from '../../algebra/lanes.ts';
import { convertUnknown } from '../../machine/affine-arithmetic.ts';
import type { Operator } from '../../machine/arithmetic.ts';
import { perOwner } from '../../machine/block.ts';
import { asScalar, convert } from '../../machine/conversion.ts';
import { RANK_STRIDE } from '../../machine/heap.ts';
import { registerFile } from '../../machine/instructions/load-store.ts';
import { slotAt } from '../../machine/instructions/slot.ts';
import type { Machine } from '../../machine/machine.ts';
import { load, read, spill, store } from '../../machine/memory.ts';
import { either } from '../../machine/merge.ts';
import { operate, operateOnOne } from '../../machine/operators.ts';
import { among, byValue, isSplit, narrowed } from '../../machine/per-thread.ts';
import { asUniform } from '../../machine/sampled.ts';
import { UnknownOperand, Unsupported } from '../../machine/signals.ts';
import type { Slot } from '../../machine/trace.ts';
import { PointerType, isScalarType, typeOf } from '../../machine/type.ts';
import {
  Address,
  Cell,
  PerThread,
  type Result,
  Stored,
  Unknown,
  type Value,
  boolValue,
  isRef,
} from '../../machine/value.ts';
import { BOOL, CHAR, DOUBLE, FLOAT, LONG, type ScalarType, UINT, ULONG } from '../../numerics/scalar-type.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Scalar, convertScalar } from '../../tensor/scalar.ts';
import { specialRegister } from './special-registers.ts';
import type { Declared, Operand } from './syntax.ts';
import { bitsType, reinterpret } from './types.ts';

/** What `%0` stands for. An output's constraint starts with `=` or `+`, and its place can be assigned. */
export interface Argument {
  readonly constraint: string;
  readonly place: Result;
}

const BY_CONSTRAINT = new Map(
  Object.entries({
    b: BOOL,
    c: bitsType(8),
    h: bitsType(16),
    r: UINT,
    l: ULONG,
    q: bitsType(128),
    f: FLOAT,
    d: DOUBLE,
  }),
);

const NO_VALUES = { vector: 'a vector', address: 'an address', part: 'a part of a register' };
const BYTE_POINTER = new PointerType(CHAR);

export const constraintType = (constraint: string): ScalarType | undefined => BY_CONSTRAINT.get(constraint.slice(-1));
export const isOutput = ({ constraint }: Argument): boolean => /^[=+]/.test(constraint);

/** What is known of an unknown integer holds for its bits as another integer too. */
function retyped(value: Unknown, type: ScalarType): Unknown {
  return value.type === type ? value : convertUnknown(value, type);
}

/** Registers that one statement declares for those after it. */
const lasting = perOwner<object, Map<string, Cell>>(() => new Map());

/** What the operands of one `asm` statement stand for. */
export class Registers {
  /** Set under a guard that is not known: an assignment may or may not happen. */
  doubt: Unknown | undefined = undefined;
  private readonly cells = new Map<Declared, Cell>();
  private readonly inputs: readonly (Value | undefined)[];

  constructor(
    readonly m: Machine,
    private readonly args: readonly Argument[],
    declarations: readonly Declared[],
  ) {
    this.inputs = args.map((arg) => (isOutput(arg) ? undefined : this.fromProgram(arg)));
    for (const declared of declarations) this.cells.set(declared, this.declare(declared));
  }

  declare({ name, type, isLocal }: Declared): Cell {
    const { m } = this;
    const kept = isLocal ? undefined : lasting(m.block ?? m);
    const earlier = kept?.get(name);
    if (earlier && typeOf(earlier.value) === type) return earlier;
    const cell = new Cell(
      name,
      new Unknown(`the register \`${name}\` was not set`, type),
      kept ? m.mask.lanes : m.mask.count,
    );
    cell.onFirstAssignment = () => undefined;
    kept?.set(name, cell);
    return cell;
  }

  private fromProgram({ constraint, place }: Argument): Value {
    const given = load(this.m, place);
    const [value, type] = [asScalar(given), constraintType(constraint) ?? LONG];
    if (!value) return given instanceof Address ? spill(this.m, given.target) : given;
    if (value.type.category !== 'float' || type.category === 'float') return convertScalar(value, type);
    return constraintType(constraint) ? reinterpret(value, type) : value;
  }

  private argument(index: number): Argument {
    const found = this.args.at(index);
    if (found) return found;
    throw new Unsupported(`this PTX uses %${index}, and has only ${this.args.length} operands`);
  }

  private cell({ name, declared }: Operand & { kind: 'name' }): Cell | undefined {
    return declared ? this.cells.get(declared) : lasting(this.m.block ?? this.m).get(name);
  }

  /** A number, an unknown, or a pointer that the program passed. */
  value(operand: Operand): Value {
    const { m } = this;
    switch (operand.kind) {
      case 'literal':
        return operand.value;
      case 'argument': {
        const value = this.inputs[operand.index] ?? this.fromProgram(this.argument(operand.index));
        return value instanceof PerThread ? narrowed(m.mask, value) : value;
      }
      case 'name':
        return load(m, this.cell(operand) ?? specialRegister(m, operand.name));
      case 'operator': {
        const { operator, items } = operand;
        const holds = (i: number): boolean => this.lanes(items[i], BOOL) !== 0;
        if (operator === '?') return this.value(items[holds(0) ? 1 : 2]);
        if (operator === '&&' || operator === '||')
          return boolValue(operator === '&&' ? holds(0) && holds(1) : holds(0) || holds(1));
        const [a, b] = items.map((item) => this.value(item));
        if (items.length === 1) return operateOnOne(m, operator as '-' | '~' | '!', a);
        return operate(m, operator as Operator, a instanceof Pointer ? a.with({ type: CHAR }) : a, b);
      }
      default:
        if (operand.kind === 'vector' && operand.items.length === 1) return this.value(operand.items[0]);
        throw new Unsupported(`this PTX has ${NO_VALUES[operand.kind]} in place of a value`);
    }
  }

  /** A register's bits as that type. A float that is written out is converted. */
  read(operand: Operand, type: ScalarType): Scalar | Unknown {
    const given = this.value(operand);
    const value = given instanceof Pointer || isSplit(given) ? convert(this.m, given, ULONG) : given;
    if (value instanceof Unknown) return retyped(value, type);
    if (!(value instanceof Scalar)) throw new Unsupported('an operand of this PTX is neither a number nor a pointer');
    return value.type === DOUBLE && type === FLOAT ? convertScalar(value, type) : reinterpret(value, type);
  }

  /** Where any is unknown, it gives what stands for any function of them. */
  all(operands: readonly Operand[], types: readonly ScalarType[]): Scalar[] | Unknown {
    const values = operands.map((operand, i) => this.read(operand, types[i]));
    const unknown = values.find((value) => value instanceof Unknown);
    return unknown ? asUniform(this.m, new Unknown(unknown.cause, UINT), values) : (values as Scalar[]);
  }

  /** For an operand without which the instruction cannot be followed. */
  lanes(operand: Operand, type = UINT): Lanes {
    const value = this.read(operand, type);
    if (value instanceof Unknown) throw new UnknownOperand(value.cause);
    return value.data;
  }

  /** NaN if it is unknown, or differs between threads. */
  number(operand: Operand, type = UINT): number {
    const value = this.read(operand, type);
    return value instanceof Unknown ? NaN : (this.m.mask.uniform(value.data) ?? NaN);
  }

  private placeOf(operand: Operand): Result | undefined {
    if (operand.kind === 'argument') return this.argument(operand.index).place;
    return operand.kind === 'name' ? this.cell(operand) : undefined;
  }

  /** Undefined for what is no register. */
  typeOf(operand: Operand): ScalarType | undefined {
    if (operand.kind === 'argument') return constraintType(this.argument(operand.index).constraint);
    const type = operand.kind === 'name' ? typeOf(this.cell(operand)?.value ?? 0) : undefined;
    return isScalarType(type) ? type : undefined;
  }

  set(operand: Operand, given: Scalar | Unknown): void {
    if (operand.kind === 'name' && operand.name === '_') return;
    const { m, doubt } = this;
    const [place, type] = [this.placeOf(operand), this.typeOf(operand)];
    if (place === undefined || !isRef(place) || !type)
      throw new Unsupported('a result of this PTX goes to no register');
    const own = place instanceof Stored ? place.pointer.type : place instanceof Cell ? typeOf(place.value) : type;
    const kept = isScalarType(own) && own.category === 'float' && type.category !== 'float' ? own : type;
    const value = given instanceof Scalar ? reinterpret(given, kept) : retyped(given, kept);
    store(m, place, doubt ? either(load(m, place), value, doubt.cause) : value);
  }

  /** The place that `[%1+16]` names, or the first part of `[%1, {%2}]`. */
  address(operand: Operand): Pointer | Unknown {
    const { m } = this;
    const inner = operand.kind === 'address' ? operand.items.at(0) : undefined;
    if (!inner) throw new Unsupported('this PTX lacks an address in brackets');
    const value = this.value(inner);
    const pointer = value instanceof Scalar ? undefined : convert(m, value, BYTE_POINTER);
    if (pointer instanceof Pointer) return pointer;
    if (value instanceof Unknown) return new Unknown(value.cause.reworded(`the address is not known: ${value.reason}`));
    return value instanceof Scalar ? pointerTo(m, value.data) : new Unknown('the address is not in any known buffer');
  }

  pointer(operand: Operand): Pointer {
    const address = this.address(operand);
    if (address instanceof Unknown) throw new UnknownOperand(address.cause);
    return address;
  }

  /** Runs `body` for each group of threads whose addresses are in one block of the cluster, or in one of several arrays. */
  inEachBlock(address: Operand, body: () => void): void {
    const { m } = this;
    const { mask } = m;
    const inner = address.kind === 'address' ? address.items.at(0) : undefined;
    const value = inner && this.value(inner);
    const rankOf = (byte: number): number => (byte < 2 ** 32 ? Math.floor(byte / RANK_STRIDE) : -1);
    const ranks = value instanceof Scalar && m.block?.cluster.blocks.length !== 1 ? mapLanes(value.data, rankOf) : 0;
    for (const [threads] of value instanceof PerThread ? among(mask, value.groups) : byValue(mask, ranks)) {
      m.mask = threads;
      body();
    }
    m.mask = mask;
  }

  /** Where a register's value is kept between statements. One that is not a variable has a home of its own. */
  slot(operand: Operand, bits: number): Slot {
    const place = this.placeOf(operand);
    const memory = place instanceof Stored ? place.pointer : place instanceof Cell ? place.memory : undefined;
    if (memory) return slotAt(memory, bits);
    const home = place instanceof Cell ? place : new Cell('a register', 0, 0);
    return { home, name: home.name, at: 0, bits };
  }

  /** Each thread's values of these registers, side by side. */
  pack(operands: readonly Operand[], type: ScalarType): Pointer {
    const file = registerFile(this.m, type, operands.length);
    operands.forEach((operand, i) => {
      const value = this.read(operand, type);
      if (value instanceof Unknown) file.buffer.cause = value.cause;
      else file.buffer.write(value, type.bits, i * type.bits, this.m.mask);
    });
    return file;
  }

  /** The reverse of `pack`. */
  unpack(operands: readonly Operand[], { buffer, type }: Pointer): void {
    operands.forEach((operand, i) => {
      const value = read(this.m, new Pointer(buffer, i * type.bits, type));
      this.set(operand, value as Scalar | Unknown);
    });
  }
}

/** The first thread's address may be the one that is out of bounds, so the first that is in a buffer counts. */
export function pointerTo({ mask, heap }: Machine, address: Lanes): Pointer | Unknown {
  for (let lane = mask.first; lane < mask.lanes; lane++) {
    const found = mask.on[lane] ? heap.pointerAt(address, lane, CHAR) : undefined;
    if (found) return found;
  }
  return new Unknown('the address is not in any known buffer');
}
