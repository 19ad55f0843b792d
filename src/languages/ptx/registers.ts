import { addLanes, laneIndices, mapLanes } from '../../algebra/lanes.ts';
import {
  CHAR,
  DOUBLE,
  FLOAT,
  INT,
  LONG,
  type ScalarType,
  UINT,
  ULONG,
  unsignedOfBits,
} from '../../numerics/scalar-type.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { asScalar, convert } from '../../machine/conversion.ts';
import { slotAt } from '../../cute/moves.ts';
import type { Machine } from '../../machine/machine.ts';
import { load, spill, store } from '../../machine/memory.ts';
import { select } from '../../machine/merge.ts';
import { Unsupported } from '../../machine/signals.ts';
import type { Slot } from '../../machine/trace.ts';
import { Address, Cell, type Result, Stored, Unknown, type Value, isRef } from '../../machine/value.ts';

/** A C++ operand of an `asm` statement. */
export interface Operand {
  readonly constraint: string;
  readonly place: Result;
}

const BY_CONSTRAINT: Readonly<Record<string, ScalarType | undefined>> = {
  h: unsignedOfBits(16),
  r: UINT,
  l: ULONG,
  f: FLOAT,
  d: DOUBLE,
};

/** What the names in one `asm` statement stand for: its numbered operands, and the registers that it declares. */
export class Registers {
  private readonly locals = new Map<string, Value>();

  constructor(
    readonly m: Machine,
    private readonly operands: readonly Operand[],
  ) {}

  private operand(name: string): Operand | undefined {
    return /^%\d+$/.test(name) ? this.operands.at(Number(name.slice(1))) : undefined;
  }

  /** Undefined for a register that the statement declares itself. */
  typeOf(name: string): ScalarType | undefined {
    return BY_CONSTRAINT[this.operand(name)?.constraint.at(-1) ?? ''];
  }

  get(name: string): Value {
    const { m } = this;
    if (/^-?(0x[\da-f]+|\d+)U?$/i.test(name)) {
      const magnitude = Number(name.replace(/^-|U$/gi, ''));
      return new Scalar(magnitude < 2 ** 31 ? INT : LONG, name.startsWith('-') ? -magnitude : magnitude, true);
    }
    if (/^0f[\da-f]{8}$/i.test(name)) return new Scalar(FLOAT, FLOAT.decode(parseInt(name.slice(2), 16)));
    if (name === '%laneid')
      return new Scalar(
        UINT,
        mapLanes(laneIndices(m.mask.lanes), (thread) => thread % WARP),
      );
    const operand = this.operand(name);
    const value = operand ? load(m, operand.place) : this.locals.get(name);
    if (value === undefined) throw new Unsupported(`the PTX operand \`${name}\` is not modelled`);
    return value instanceof Address ? spill(m, value.target) : (asScalar(value) ?? value);
  }

  set(name: string, value: Value): void {
    const place = this.operand(name)?.place;
    const old = this.locals.get(name);
    if (place === undefined) this.locals.set(name, old === undefined ? value : select(this.m.mask, value, old));
    else if (isRef(place)) store(this.m, place, value);
  }

  /** The place that `[%1+16]` names. */
  address(operand = ''): Pointer | Unknown {
    const { m } = this;
    const [, base, offset = '0'] =
      /^\[([%\w]+)(?:\+(-?[%\w]+)|(?=\]))\]$/.exec(operand.replace(/(?<=\w)-/, '+-')) ?? [];
    if (base === undefined) throw new Unsupported(`the PTX address \`${operand}\` is not modelled`);
    const [start, bytes] = [this.get(base), this.get(offset)];
    if (!(start instanceof Pointer || start instanceof Scalar) || !(bytes instanceof Scalar)) {
      const unknown = [start, bytes].find((part) => part instanceof Unknown);
      return new Unknown(`the address is not known${unknown ? `: ${unknown.reason}` : ''}`);
    }
    if (start instanceof Pointer) return start.with({ type: CHAR }).plus(bytes.data);
    const address = addLanes(start.data, bytes.data);
    // The first thread's address may be the one that is out of bounds.
    for (let lane = m.mask.first; lane < m.mask.lanes; lane++) {
      const found = m.mask.on[lane] ? m.heap.pointerAt(address, lane, CHAR) : undefined;
      if (found) return found;
    }
    return new Unknown('the address is not in any known buffer');
  }

  /** Where a register's value is kept between statements. One that is not a variable has a home of its own. */
  slot(name: string, bits: number): Slot {
    const place = this.operand(name)?.place;
    const memory = place instanceof Stored ? place.pointer : place instanceof Cell ? place.memory : undefined;
    if (memory) return slotAt(memory, bits);
    const home = place instanceof Cell ? place : new Cell(name, 0, 0);
    return { home, name: home.name, at: 0, bits };
  }

  /** Each thread's values of these registers, `bits` each, side by side. */
  pack(names: readonly string[], bits: number): Buffer {
    const { m } = this;
    const packed = scratch(m, names.length * bits);
    names.forEach((name, i) => {
      const [value, type] = [this.get(name), this.typeOf(name)];
      const typed = type && !(value instanceof Unknown) ? convert(m, value, type) : value;
      if (typed instanceof Unknown) packed.reason = typed.reason;
      packed.write(typed instanceof Scalar ? typed : undefined, bits, i * bits, m.mask);
    });
    return packed;
  }

  /** The reverse of `pack`. A register that is wider than `type` gets its value, and any other its bits. */
  unpack(names: readonly string[], type: ScalarType, packed: Buffer, reason: string): void {
    names.forEach((name, i) => {
      const own = this.typeOf(name);
      const read = own?.bits === type.bits ? own : type;
      this.set(name, packed.read(read, i * type.bits, this.m.mask) ?? new Unknown(reason, read));
    });
  }
}

export function scratch({ mask }: Machine, bits: number): Buffer {
  return new Buffer({ space: 'register', bits, copies: mask.lanes, held: true, zeroed: false, address: 0 });
}
