import { CuteError } from '../algebra/error.ts';
import { type Lanes, addLanes, hasUnknown, laneOf } from '../algebra/lanes.ts';
import { INT, type ScalarType } from '../numerics/scalar-type.ts';
import { UNIFORM, commonStep } from '../tensor/affine.ts';
import { Buffer, moveForEach, wordOf } from '../tensor/buffer.ts';
import { type Cause, type Reason, causeOf, losingShared } from '../tensor/cause.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Mask } from '../tensor/mask.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { convert, convertNumber } from './conversion.ts';
import { noteUnchecked, reportMisuse } from './fault.ts';
import {
  PointeeTouch,
  type Touch,
  checkAccess,
  checkHostAccess,
  checkWhole,
  requireEveryLaunch,
  skipAccess,
} from './guard.ts';
import { isNull } from './heap.ts';
import { holdingsOf } from './holdings.ts';
import type { Machine } from './machine.ts';
import { forgotten, mayBeShared, placesOf, reachable, select } from './merge.ts';
import { byValue, eachGroup, narrowed, noteAcrossArrays } from './per-thread.ts';
import { UNKNOWN_ADDRESS } from './recorder.ts';
import { Unsupported } from './signals.ts';
import { encloses } from './span.ts';
import { isScheduled } from './strand.ts';
import { anyEntry } from './table.ts';
import {
  ArrayType,
  type Field,
  RecordType,
  type Type,
  VOID,
  alignmentOf,
  isScalarType,
  pointee,
  typeOf,
} from './type.ts';
import {
  Cell,
  Entity,
  NOTHING,
  Part,
  PerThread,
  type Ref,
  type Result,
  Selected,
  Stored,
  Struct,
  Unknown,
  type Value,
  isTupleValue,
} from './value.ts';
import { View, fieldPointer, inPlace, sharedParts } from './view.ts';

/** An array for a local variable: each thread has its own. */
export function allocateLocal(m: Machine, type: Type, count: number, zeroed = false): Pointer {
  m.lockstep?.refuse();
  const pointer = m.heap.allocate({ space: m.launch ? 'register' : 'host', type, count, copies: m.mask.lanes, zeroed });
  if (m.uncertainty !== undefined) pointer.buffer.arm = m.recorder.arm;
  return pointer;
}

export function load(m: Machine, x: Result): Value {
  if (x instanceof Cell) {
    const { memory, value } = x;
    return memory ? read(m, memory) : value instanceof PerThread ? narrowed(m.mask, value) : value;
  }
  if (x instanceof Stored) {
    if (m.mode === 'inspect') {
      note(m, 'ld', x);
      holdingsOf(m)?.read(x.pointer);
    }
    return read(m, x.pointer, x);
  }
  if (x instanceof Scalar) return x;
  if (x instanceof Selected) return loadSelected(m, x);
  if (!(x instanceof Part)) return x;
  const whole = load(m, x.whole);
  return isTupleValue(whole) ? whole[x.index] : whole;
}

function loadSelected(m: Machine, places: Selected): Value {
  noteAcrossArrays(m, 'ld', places);
  return eachGroup(m, places.groups, (place) => load(m, place)) as Value;
}

function storeSelected(m: Machine, places: Selected, value: Value): void {
  noteAcrossArrays(m, 'st', places);
  eachGroup(m, places.groups, (place) => (store(m, place, value), NOTHING));
}

/** Converts to the type of the place, and changes it for the running threads only. */
export function store(m: Machine, target: Ref, value: Value): void {
  if (target instanceof Cell) {
    if (target.memory) write(m, target.memory, value);
    else assign(m, target, value);
  } else if (target instanceof Part) {
    const whole = load(m, target.whole);
    if (isTupleValue(whole))
      store(m, target.whole, whole.with(target.index, convert(m, value, typeOf(whole[target.index]))));
  } else if (target instanceof Stored) {
    note(m, 'st', target);
    holdingsOf(m)?.stored(target.pointer, value);
    write(m, target.pointer, value, target);
  } else {
    storeSelected(m, target, value);
  }
}

/** A write through an unknown pointer may change whatever that stood for, and in a kernel any memory that it was given. */
export function storeToUnknown(m: Machine, { cause }: Unknown): void {
  if (m.unevaluated > 0) return;
  for (const place of placesOf(cause)) forget(m, place, cause);
  if (m.mode !== 'execute' || !m.launch) return;
  forgetReachable(m, m.launch.args ?? [], cause);
  for (const buffer of m.heap.buffersIn('shared')) forget(m, buffer, cause);
}

/** A variable that stands for one of the cause's places. It reads as `value`, and each assignment makes them all unknown. */
export function oneOfPlaces(m: Machine, value: Value, cause: Cause): Cell {
  const cell = new Cell('one of several variables', value instanceof Struct ? copyOf(m, value) : value, m.mask.count);
  const watch = (own: Cell): void => {
    if (own.value instanceof Struct) return own.value.fields.forEach(watch);
    own.onFirstAssignment = () => {
      for (const place of placesOf(cause)) forget(m, place, cause);
      own.value = forgotten(own.value, cause);
      watch(own);
    };
  };
  watch(cell);
  return cell;
}

function assign(m: Machine, cell: Cell, given: Value): void {
  const old = cell.value;
  if (old instanceof Scalar && given instanceof Scalar) return setVariable(m, cell, convertNumber(m, given, old.type));
  if (old instanceof Struct && given instanceof Struct) {
    for (const [name, field] of old.fields) store(m, field, load(m, given.fields.get(name) ?? field));
    return;
  }
  if (old instanceof Pointer && old.extent !== undefined)
    return copyElements(m, given, old, old.extent * old.type.bits);
  if (old instanceof Tensor && old.owns && old.iterator instanceof Pointer) {
    return copyElements(m, given instanceof Tensor ? given.iterator : given, old.iterator, old.iterator.buffer.bits);
  }
  setVariable(m, cell, convert(m, isTupleValue(given) ? copyOf(m, given) : given, typeOf(old)));
}

function setVariable(m: Machine, cell: Cell, given: Value): void {
  let value = given;
  if (value instanceof Scalar && value.constant)
    value = new Scalar(value.type, value.data, false, value.wide, value.origin);
  m.lockstep?.assign(cell);
  m.undoLog.noteCell(cell);
  // Threads that have not assigned a fresh variable may not read it, so it need not be unknown on their account.
  const fresh = cell.onFirstAssignment;
  cell.onFirstAssignment = undefined;
  cell.value = m.mask.count >= cell.threads || fresh ? value : select(m.mask, value, cell.value);
  fresh?.(value);
}

/** Addresses that have every bank conflict that an unknown one in shared memory may have: one for each place in a word. */
export function sampleAddresses({ at, affine, buffer }: Pointer): Lanes[] {
  if (!affine || buffer.space !== 'shared') return [at];
  return Array.from({ length: 32 / commonStep(32, affine.step) }, (_, i) => addLanes(affine.base, i * affine.step));
}

/** A struct moves in pieces as wide as its alignment, up to 16 bytes. */
function note(m: Machine, op: 'ld' | 'st', { pointer, span: named }: Stored): void {
  const type = pointee(pointer);
  if (type instanceof ArrayType || !m.watches(pointer) || !(type.bits <= 4096)) return;
  if (!isScalarType(type) && sharedParts(pointer)) return;
  const piece = Math.min(128, alignmentOf(type));
  // An operand is read when the whole expression is worked out, but the access is the operand's own.
  const { span } = m;
  if (named && encloses(span, named)) m.span = named;
  for (const at of pointer.unknownPart ? sampleAddresses(pointer) : [pointer.at])
    for (let done = 0; done < type.bits; done += piece) m.access({ op, bytes: piece / 8 }, pointer, addLanes(at, done));
  m.span = span;
}

/** The checks of `execute` mode, for a read or for the write of a value. */
function guard(
  m: Machine,
  pointer: Pointer,
  named: Stored | undefined,
  value?: Value,
  isInBounds = false,
  isRest = false,
): void {
  const { buffer } = pointer;
  if (isInBounds && buffer.space === 'register' && !buffer.isAccumulating) return;
  if (!m.launch) return checkHostAccess(m, pointer, value !== undefined, named !== undefined);
  if (!isScheduled(m)) return skipAccess(m, pointer);
  const { span } = m;
  if (named?.span && encloses(span, named.span)) m.span = named.span;
  const written = value instanceof Scalar ? bitsOf(value) : undefined;
  checkAccess(m, new PointeeTouch(pointer, value !== undefined, written, named?.tensor, isInBounds, isRest));
  m.span = span;
}

function bitsOf(value: Scalar): Touch['written'] {
  return (thread, offset, bits) => (wordOf(value, thread, offset & ~31) >>> (offset & 31)) % 2 ** bits;
}

function checkBounds(m: Machine, pointer: Pointer, verb: string): void {
  const { buffer, at, type } = pointer;
  if (m.unevaluated > 0 || m.uncertainty !== undefined || m.watches(pointer)) return;
  if (isNull(pointer)) throw new CuteError(`this ${verb} through a null pointer`);
  if (isScheduled(m)) return;
  const lane = m.mask.find(at, (bit) => bit < 0 || bit + type.bits > buffer.bits);
  if (lane < 0) return;
  const index = Math.floor(laneOf(at, lane) / type.bits);
  reportMisuse(
    m,
    `this ${verb} element ${index} of ${buffer.name || 'an array'}, which has ${Math.floor(buffer.bits / type.bits)}`,
  );
}

/** `named` is the expression that it comes from, for messages. `isRest` is set for the later fields of a struct. */
export function read(m: Machine, pointer: Pointer, named?: Stored, isRest = false): Value {
  const type = pointee(pointer);
  const { buffer } = pointer;
  const isNumber = isScalarType(type);
  if (!isNumber) {
    if (type instanceof ArrayType) return pointer.asArray(type.of, type.length);
    if (type instanceof Unknown) return new Unknown(type.cause);
    if (type instanceof RecordType) return readRecord(m, pointer, type, named, isRest);
    const storage = inPlace(pointer);
    if (storage !== undefined) return storage;
  }
  const found = isNumber ? buffer.read(type, pointer, m.mask) : readObject(m, pointer);
  guard(m, pointer, named, undefined, isNumber && found !== undefined, isRest);
  m.lockstep?.touch(pointer, m.mask, false);
  if (found !== undefined) return found;
  m.lockstep?.refuse();
  const partial = isNumber && m.mode === 'execute' ? buffer.readPartly(type, pointer.at, m.mask) : undefined;
  if (partial) return partial;
  requireEveryLaunch(m, buffer);
  checkBounds(m, pointer, 'reads');
  const entryAt = (place: Pointer): Value | undefined =>
    isNumber ? buffer.read(type, place, m.mask) : readObject(m, place);
  return anyEntry(m, pointer, entryAt) ?? unknownAt(m, pointer, isNumber ? type : undefined);
}

function readRecord(
  m: Machine,
  pointer: Pointer,
  type: RecordType,
  named: Stored | undefined,
  isRest: boolean,
): Struct {
  checkWhole(m, pointer, type.alignment, false);
  const cellOf = (field: Field): Cell =>
    new Cell(
      field.name,
      copyOf(m, read(m, fieldPointer(pointer, field), named, isRest || field.at > 0), true),
      m.mask.count,
    );
  return new Struct(type, new Map(type.fields.map((field) => [field.name, cellOf(field)])));
}

function unknownAt(m: Machine, { buffer, at, name, affine, unknownPart }: Pointer, type?: ScalarType): Unknown {
  const reason = m.mask.find(at, Number.isNaN) >= 0 ? 'its address is not known' : buffer.cause.text;
  const own = buffer.isBlank ? buffer.cause : (unknownPart?.cause ?? buffer.cause);
  const held = !type && buffer.pointees ? own.pointingAt(buffer.pointees) : own;
  const cause = !type && buffer.mayPointToShared ? losingShared(held) : held;
  // Threads that read one place in one instruction get one value.
  const isShared = m.mode === 'inspect' && buffer.copies === 1 && affine && m.mask.uniform(affine.base) !== undefined;
  return new Unknown(
    cause.reworded(`read from ${name || 'memory'}: ${reason}`),
    type,
    undefined,
    type && isShared ? UNIFORM : undefined,
  );
}

/** A value that has no bit pattern here, such as a pointer. */
function readObject(m: Machine, pointer: Pointer): Value | undefined {
  const { objects } = pointer.buffer;
  const objectAt = (place: number): Value | undefined => {
    const object = objects?.get(place) as Value | undefined;
    // `cudaMalloc((void**)&s->data, …)` stores a `void*` where a `float*` is read.
    if (object instanceof Pointer && object.type === VOID) return convert(m, object, pointee(pointer));
    return object instanceof PerThread ? narrowed(m.mask, object) : object;
  };
  if (pointer.unknownPart) return undefined;
  const places = byValue(m.mask, m.mask.uniform(pointer.at) ?? m.lockstep?.refuse() ?? pointer.at);
  if (places.length === 1) return objectAt(places[0][1]);
  return objects && (eachGroup(m, places, (place) => objectAt(place) ?? unknownAt(m, pointer)) as Value);
}

/** How well a member of a union keeps the bytes that it was read from. The best is written last. */
function fidelity(value: Value): number {
  if (value instanceof Struct) return Math.min(3, ...[...value.fields.values()].map((cell) => fidelity(cell.value)));
  if (value instanceof Pointer && value.extent !== undefined) return value.buffer.isBlank ? 0 : 1;
  return value instanceof Unknown ? 0 : value instanceof Scalar && value.type.category === 'float' ? 2 : 3;
}

function notePointees(buffer: Buffer, places: Iterable<object>): void {
  for (const place of places) (buffer.pointees ??= new Set()).add(place);
}

export function write(m: Machine, pointer: Pointer, given: Value, named?: Stored): void {
  const type = pointee(pointer);
  const { buffer, at } = pointer;
  if (m.unevaluated > 0 && buffer.space !== 'host' && buffer.space !== 'register') return;
  if (type instanceof ArrayType) return copyElements(m, given, pointer, type.bits);
  if (type instanceof RecordType && given instanceof Struct) {
    checkWhole(m, pointer, type.alignment, true);
    const valueOf = ({ name }: Field): Value => load(m, given.fields.get(name) ?? given);
    const fields = type.overlaps
      ? type.fields.toSorted((a, b) => fidelity(valueOf(a)) - fidelity(valueOf(b)))
      : type.fields;
    for (const field of fields) write(m, fieldPointer(pointer, field), valueOf(field), named);
    return;
  }
  if (!(given instanceof Scalar && isScalarType(type))) m.lockstep?.refuse();
  m.lockstep?.touch(pointer, m.mask, true);
  checkBounds(m, pointer, 'writes');
  if (!(given instanceof Scalar)) buffer.mayPointToShared ||= mayBeShared(given);
  if (!isScalarType(type)) notePointees(buffer, reachable(given));
  if (!buffer.held) return;
  m.undoLog.noteBuffer(buffer);
  if (hasUnknown(at) && m.mask.find(at, Number.isNaN) >= 0) {
    skipAccess(m, pointer);
    return buffer.forget(
      (pointer.unknownPart?.cause ?? UNKNOWN_ADDRESS).reworded(
        `line ${m.span.line} writes to it at an unknown address`,
      ),
    );
  }
  const value =
    m.uncertainty === undefined || (buffer.arm === m.recorder.arm && !m.isPredicated)
      ? convert(m, given, type)
      : new Unknown(causeOf(m.uncertainty).pointingAt(buffer.pointees ?? []));
  guard(m, pointer, named, value);
  if (value instanceof Unknown && value.cause.kind === 'other' && buffer.space === 'global' && isScalarType(type))
    noteUnchecked(
      m,
      `line ${m.span.line} stores a value that is not known in \`${pointer.name || 'memory'}\`: ${value.reason}`,
    );
  if (value instanceof Unknown) buffer.cause = value.cause.reworded(value.reason.replace(/^(read from [^:]*: )+/, ''));
  buffer.write(value instanceof Scalar ? value : undefined, type.bits, at, m.mask);
  if (isScalarType(type)) return;
  const objects = (buffer.objects ??= new Map());
  for (const [threads, place] of byValue(m.mask, m.mask.uniform(at) ?? at)) {
    const old = objects.get(place) as Value | undefined;
    objects.set(place, old === undefined || threads.count >= buffer.copies ? value : select(threads, value, old));
  }
}

/** Copying this many takes about as long as a statement. */
const BITS_PER_STEP = 4096;

/** Copies `bits` bits for each running thread, as `memcpy` does. */
export function copyElements(m: Machine, from: Value, to: Pointer, bits: number): void {
  const { buffer } = to;
  m.lockstep?.refuse();
  holdingsOf(m)?.copyBits(from, to, bits);
  if (from instanceof Pointer) {
    buffer.mayPointToShared ||= from.buffer.mayPointToShared;
    notePointees(buffer, from.buffer.pointees ?? []);
  }
  if (!buffer.held) return;
  m.undoLog.noteBuffer(buffer);
  const traceable =
    from instanceof Pointer && m.uncertainty === undefined && m.mask.find(to.at, Number.isNaN) < 0 && bits >= 0;
  if (!traceable)
    return buffer.forget(from instanceof Unknown ? from.cause : `what line ${m.span.line} copies into it is not known`);
  if (isScheduled(m) && bits > 0 && bits < Infinity) {
    checkAccess(m, { pointer: from, at: from.at, bits, writes: false, isBytewise: true });
    checkAccess(m, { pointer: to, at: to.at, bits, writes: true, isBytewise: true });
  }
  if (from.buffer.isBlank && !from.buffer.objects && (buffer.isBlank || bits >= buffer.bits))
    return buffer.forget(from.buffer.cause);
  const length = Math.min(bits, buffer.bits);
  if (m.mode === 'execute') m.charge(Math.floor(length / BITS_PER_STEP));
  moveForEach(from.buffer, from.at, buffer, to.at, length, m.mask);
  const [source, target] = [laneOf(from.at, m.mask.first), laneOf(to.at, m.mask.first)];
  for (const [at, object] of [...(from.buffer.objects ?? [])]) {
    if (at >= source && at < source + length) (buffer.objects ??= new Map()).set(at - source + target, object);
  }
}

function copyArray(m: Machine, pointer: Pointer, count: number): Pointer {
  const copy = allocateLocal(m, pointee(pointer), count);
  copyElements(m, pointer, copy, copy.buffer.bits);
  copy.buffer.fragmentOrigin = pointer.buffer.fragmentOrigin;
  return copy.with({ extent: pointer.extent });
}

/** The value as a new variable gets it. An array decays to a pointer, unless it is a field. */
export function copyOf(m: Machine, value: Value, isField = false): Value {
  if (value instanceof Pointer && value.extent !== undefined)
    return isField ? copyArray(m, value, value.extent) : value.with({});
  if (value instanceof Tensor && value.owns && value.iterator instanceof Pointer) {
    const { iterator } = value;
    return new Tensor(copyArray(m, iterator, iterator.buffer.bits / iterator.type.bits), value.layout, undefined, true);
  }
  if (value instanceof Entity) return value.copied?.((cell) => copyOfCell(m, cell)) ?? value;
  if (isTupleValue(value)) return value.some(holdsVariables) ? value.map((item) => copyOf(m, item)) : value;
  if (!(value instanceof Struct)) return value;
  const fields = new Map<string, Cell>();
  for (const [name, cell] of value.fields) fields.set(name, copyOfCell(m, cell));
  return new Struct(value.type, fields);
}

const holdsVariables = (value: Value): boolean =>
  value instanceof Struct || (value instanceof Tensor ? value.owns : isTupleValue(value) && value.some(holdsVariables));

const copyOfCell = (m: Machine, cell: Cell): Cell => new Cell(cell.name, copyOf(m, load(m, cell), true), m.mask.count);

const isVector = ({ type: { fields } }: Struct): boolean =>
  fields.length > 1 && isScalarType(fields[0].type) && fields.every(({ type }) => type === fields[0].type);

/** Gives a variable bytes, for a program that reads them as another type. */
export function spill(m: Machine, cell: Cell | Part): Pointer {
  if (cell instanceof Part) throw new Unsupported('the bytes of a tuple are not modelled');
  if (cell instanceof View) spill(m, cell.origin);
  const { value, within } = cell;
  // `(&v.x)[i]` reaches the other numbers of a vector.
  if (!cell.memory && within && isVector(within)) spill(m, new Cell(within.type.name, within, cell.threads));
  if (cell.memory) return cell.memory;
  const type = typeof value === 'number' ? INT : typeOf(value);
  const only = value instanceof Struct && value.fields.size === 1 ? [...value.fields.values()][0].value : undefined;
  if (only instanceof Pointer && only.extent !== undefined) return (cell.memory = only.with({ type }));
  if (!(type.bits > 0)) throw new Unsupported(`the bytes of \`${cell.name}\` are not modelled`);
  const memory = allocateLocal(m, type, 1);
  memory.buffer.name = cell.name;
  // The threads that are elsewhere keep their values too.
  const { mask } = m;
  if (mask.count < cell.threads) m.mask = Mask.all(mask.lanes);
  try {
    write(m, memory, value);
  } finally {
    m.mask = mask;
  }
  moveInto(cell, memory);
  return memory;
}

/** A reference to a field may be held elsewhere, so the fields move too. */
function moveInto(cell: Cell, memory: Pointer): void {
  const { value } = cell;
  cell.memory = memory;
  if (!(value instanceof Struct)) return;
  for (const field of value.type.fields) {
    const own = value.fields.get(field.name);
    if (own) moveInto(own, fieldPointer(memory, field));
  }
}

/** Makes unknown what a variable or a buffer holds. */
export function forget(m: Machine, target: Cell | Buffer, reason: Reason): void {
  m.lockstep?.refuse();
  if (target instanceof Buffer) {
    m.undoLog.noteBuffer(target);
    target.forget(reason);
  } else if (target.memory) {
    forget(m, target.memory.buffer, reason);
  } else if (target.value instanceof Struct) {
    for (const field of target.value.fields.values()) forget(m, field, reason);
  } else if (!target.constant) {
    m.undoLog.noteCell(target);
    target.value = forgotten(target.value, reason);
  }
}

/** Makes unknown whatever code that we do not see could have written through these values. */
export function forgetReachable(m: Machine, values: readonly Value[], reason: Reason): void {
  if (m.unevaluated === 0) for (const target of reachable(values)) forget(m, target, reason);
}
