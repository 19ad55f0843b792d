import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { ComposedLayout, plainPart } from '../../algebra/layout.ts';
import { cosize, hasBasis } from '../../algebra/measure.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { mentionedNames } from '../../languages/cpp/syntax/walk.ts';
import type { Span } from '../../machine/span.ts';
import { type Access, type Instruction, type Origin, ofFirstRun } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { argumentOf, pythonCallee } from './python-source.ts';
import { keyOf, push } from './source.ts';
import type { Extent, Program } from './subject.ts';
import { forEachUnit, reads, timelines, writes } from './timeline.ts';

/** A tensor over shared memory as `make_tensor` made it. All others are derived from one of these. */
export interface Root extends Extent {
  readonly tensor: Tensor;
  readonly pointer: Pointer;
  readonly origin: Origin;
}

export interface Roots {
  readonly all: readonly Root[];
  /** Absent for an instruction that goes through a plain pointer. */
  readonly of: ReadonlyMap<Instruction, Root>;
  /** Those that the call at the span made. */
  at(span: Span): readonly Root[];
  /** Whether it also made a tensor that is not in shared memory. */
  makesOthers(span: Span): boolean;
  over(buffer: Buffer): readonly Root[];
}

/** Past this many tensors over one buffer, as in a loop, the rest are taken to be like them. */
const MOST_COMPARED = 256;

/** The DSL drops a pointer's swizzle of no bits. It is found by the argument that gives it, since it is the place to edit. */
function idleSwizzle({ python, trace }: Program, { span }: Origin): Swizzle | undefined {
  const call = python?.callAt(span);
  if (!call) return undefined;
  const [first] = call.args;
  const given =
    first?.kind === 'call' && pythonCallee(first) === 'recast_ptr'
      ? argumentOf(first, 1, 'swizzle_')
      : argumentOf(call, pythonCallee(call) === 'get_tensor' ? 1 : 3, 'swizzle');
  const values =
    given?.kind === 'name'
      ? trace.bindings.flatMap(({ name, samples }) => (name === given.name ? [samples[0].value] : []))
      : [...(given ? trace.origins : [])].flatMap(([value, made]) =>
          given && keyOf(made.span) === keyOf(given.span) ? [value] : [],
        );
  return values.findLast((value): value is Swizzle => value instanceof Swizzle && value.bits === 0);
}

function rootOf(program: Program, tensor: Tensor, origin: Origin): Root | undefined {
  const { iterator: pointer, layout } = tensor;
  if (!(pointer instanceof Pointer) || pointer.buffer.space !== 'shared' || hasBasis(plainPart(layout)))
    return undefined;
  const outer = layout instanceof ComposedLayout && layout.outer instanceof Swizzle ? layout.outer : undefined;
  const map = pointer.swizzle ?? outer ?? idleSwizzle(program, origin);
  const elements = valueOf(cosize(layout));
  const swizzle = map && { map, onBytes: map !== outer };
  return elements > 0
    ? { tensor, pointer, origin, start: pointer.at, elementBits: pointer.type.bits, elements, swizzle }
    : undefined;
}

export function endOf({ start, elements, elementBits }: Extent, thread = 0): number {
  return laneOf(start, thread) + elements * elementBits;
}

export function overlap(a: Root, b: Root): boolean {
  return a.pointer.buffer === b.pointer.buffer && laneOf(a.start, 0) < endOf(b) && laneOf(b.start, 0) < endOf(a);
}

function covers(root: Root, { pointer }: Access, { at, mask }: Instruction): boolean {
  const bit = laneOf(at, mask.first);
  return (
    root.pointer.buffer === pointer.buffer && bit >= laneOf(root.start, mask.first) && bit < endOf(root, mask.first)
  );
}

export function findRoots(program: Program): Roots {
  const { source, trace, seen, python } = program;
  const byTensor = new Map<Tensor, Root>();
  const [others, bySpan, byBuffer] = [new Set<string>(), new Map<string, Root[]>(), new Map<Buffer, Root[]>()];
  for (const [value, origin] of trace.origins) {
    if (!(value instanceof Tensor) || origin.name !== 'make_tensor') continue;
    const root = rootOf(program, value, origin);
    const { iterator } = value;
    // The DSL first traces a kernel on host memory, to learn how much shared memory it takes.
    const isSizing = python && iterator instanceof Pointer && iterator.buffer.space === 'host';
    if (!root && !isSizing) others.add(keyOf(origin.span));
    // The DSL's `pointer[i]` goes through a tensor of one element.
    if (root && !(python && root.elements === 1)) byTensor.set(root.tensor, root);
  }
  const all = [...byTensor.values()];
  for (const root of all) {
    push(bySpan, keyOf(root.origin.span), root);
    push(byBuffer, root.pointer.buffer, root);
  }
  const above = (tensor: Tensor | undefined): Root | undefined =>
    tensor && (byTensor.get(tensor) ?? above(tensor.step?.parent));
  const of = new Map<Instruction, Root>();
  for (const access of trace.accesses) {
    const own = byBuffer.get(access.pointer.buffer);
    if (!own) continue;
    // The trace names the tensor only for a copy. For the rest, look at the tensors that the source names there.
    const nodes = source.nodesAt(access.span);
    const mentioned = python ? new Set(source.textOf(access.span).match(/\w+/g)) : mentionedNames(nodes);
    const named = seen
      .bindingsIn(access.path.launch)
      .filter(({ name }) => mentioned.has(name))
      .sort((a, b) => Number(b.path === access.path) - Number(a.path === access.path))
      .flatMap(({ samples }) => samples.flatMap(({ value }) => (value instanceof Tensor && above(value)) || []));
    const isRaw = !python && named.length === 0 && !nodes.some(({ kind }) => kind === 'call');
    const choices = isRaw ? [] : [...new Set([...named, ...own.slice(0, MOST_COMPARED)])];
    for (const instruction of access.instructions) {
      const root = above(instruction.tensor) ?? choices.find((choice) => covers(choice, access, instruction));
      if (root) of.set(instruction, root);
    }
  }
  return {
    all,
    of,
    at: (span) => bySpan.get(keyOf(span)) ?? [],
    makesOthers: (span) => others.has(keyOf(span)),
    over: (buffer) => byBuffer.get(buffer) ?? [],
  };
}

/** Pairs that hold the same data, and so must be laid out alike. Memory that is only used again does not count. */
export function viewsOfOneTile({ trace }: Program, roots: Roots, among: ReadonlySet<Root>): (readonly [Root, Root])[] {
  const pairs = new Map<Root, Set<Root>>();
  const pair = (a: Root, b: Root): void => void pairs.set(a, (pairs.get(a) ?? new Set()).add(b));
  const viewed = ofFirstRun(trace.accesses.filter(({ pointer }) => roots.over(pointer.buffer).length > 1));
  for (const [buffer, { events, unit }] of timelines(viewed)) {
    const own = roots
      .over(buffer)
      .filter((root) => among.has(root))
      .slice(0, MOST_COMPARED);
    if (own.length < 2) continue;
    const writers = new Map<number, Root | undefined>();
    const readers = new Set<Root>();
    const unexplained = new Set<Root>();
    for (const event of events) {
      const root = roots.of.get(event.instruction);
      forEachUnit(event, unit, (index) => {
        const writer = writers.get(index);
        if (root && reads(event.access) && writer && writer !== root) pair(root, writer);
        if (root && reads(event.access) && !writers.has(index)) unexplained.add(root);
        if (writes(event.access)) writers.set(index, root);
      });
      if (root && reads(event.access)) readers.add(root);
    }
    // A tensor that the run did not see both written and read may share its data with any that it overlaps.
    for (const a of own.filter((root) => unexplained.has(root) || !readers.has(root)))
      for (const b of own) if (overlap(a, b)) pair(a, b);
  }
  return [...pairs].flatMap(([a, others]) => [...others].map((b) => [a, b] as const));
}
