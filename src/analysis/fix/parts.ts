import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { laneOf } from '../../algebra/lanes.ts';
import type { Access, Launch } from '../../machine/trace.ts';
import { type Element, type Use, useOf } from './array-use.ts';
import { namedArray, pointersIn, receiverOf, subscriptBits } from './array.ts';
import { Bounds } from './bounds.ts';
import { requireAllRead } from './hidden.ts';
import { exactly } from './interval.ts';
import type { Declaration } from './names.ts';
import { reachOf } from './reach.ts';
import { type Program, refuse, unlessRefused } from './subject.ts';
import { forEachThread } from './timeline.ts';
import { elementTypeOf, lengthsOf } from './type-size.ts';

/** An array in shared memory: a `__shared__` variable, a field of one, or a part of one that a pointer marks off. */
export interface Area {
  readonly root: Declaration;
  readonly storage: Declaration;
  /** In bits from the start of the buffer. */
  readonly start: number;
  readonly end: number;
  /** What the source adds up to give `start`: expressions, and the bits that each counts in. */
  readonly offsets: readonly { readonly size: Expr; readonly bits: number }[];
  /** All parts of the storage, in order. Empty for a field. */
  readonly parts: readonly Area[];
}

export function rangeOf(access: Access): readonly [low: number, high: number] {
  let [low, high] = [Infinity, 0];
  for (const instruction of access.instructions) {
    forEachThread(access, instruction, (thread) => {
      low = Math.min(low, laneOf(instruction.at, thread));
      high = Math.max(high, laneOf(instruction.at, thread) + 8 * access.bytes);
    });
  }
  return [low, high];
}

export function elementOf(
  program: Program,
  root: Declaration,
  fallbackBits: number,
  launch: Launch | undefined,
): Element {
  const bits = subscriptBits(program, root, fallbackBits, launch).at(-1) ?? fallbackBits;
  return { bits, launch, type: root.type ? program.source.textOf(elementTypeOf(root.type).span) : '' };
}

function plainUses(program: Program, pointer: Declaration, launch: Launch | undefined): [Use, Element][] {
  const element = elementOf(program, pointer, 8, launch);
  return pointer.uses.map((name) => [
    useOf(program, name, { strides: [1], width: 1, isInteger: false }, element),
    element,
  ]);
}

/** Splits one-dimensional storage where pointers such as `float* b = smem + 1024` start, unless an access crosses. */
export function partsOf(program: Program, storage: Declaration, accesses: readonly Access[]): Area[] {
  const [
    {
      pointer: { buffer },
      path: { launch },
    },
  ] = accesses;
  let known: (readonly [number, number])[] | undefined;
  const ranges = (): (readonly [number, number])[] => (known ??= accesses.map(rangeOf));
  const starts = new Map<number, Declaration>([[0, storage]]);
  const offsets = new Map<Declaration, Area['offsets']>(lengthsOf(storage.type).length === 1 ? [[storage, []]] : []);
  for (const [carver, before] of offsets) {
    const uses = lengthsOf(carver.type).length > 1 ? [] : plainUses(program, carver, launch);
    for (const [use, { bits }] of uses) {
      const part = receiverOf(program, use);
      const places = new Set(
        part && pointersIn(program, part).flatMap((pointer) => (pointer.buffer === buffer ? [pointer.at] : [])),
      );
      const [at] = places;
      if (!part || places.size !== 1 || typeof at !== 'number' || offsets.has(part) || program.names.isChanged(part))
        continue;
      const own = use.slots.flatMap(({ parts, stride }) => parts.map((size) => ({ size, bits: stride * bits })));
      const bounds = new Bounds(program, launch);
      const isFixed = own.every(({ size }) => !Number.isNaN(exactly(bounds.of(size))));
      if (!isFixed || (at > 0 && ranges().some(([low, high]) => low < at && at < high))) continue;
      const isOnlyCarved = uses.every(([other]) => receiverOf(program, other));
      if (!starts.has(at) || (starts.get(at) === storage && isOnlyCarved)) starts.set(at, part);
      offsets.set(part, [...before, ...own]);
    }
  }
  const size = Number.isFinite(buffer.bits) ? buffer.bits : Math.max(...ranges().map(([, high]) => high));
  const sorted = [...starts].sort(([a], [b]) => a - b);
  const parts: Area[] = [];
  for (const [i, [start, root]] of sorted.entries())
    parts.push({ root, storage, start, end: sorted[i + 1]?.[0] ?? size, offsets: offsets.get(root) ?? [], parts });
  // Parts that an index may run between are laid out as one.
  const isApart = (part: Area): boolean => typeof unlessRefused(() => requireApart(program, part, launch)) !== 'string';
  if (
    parts.at(-1)?.root === storage ||
    program.costs.excess(accesses.map((access) => ({ access }))) === 0 ||
    parts.some(isApart)
  )
    return parts;
  return [wholeOf(parts[0])];
}

/** The storage of a part, as one array. */
export function wholeOf({ storage, parts }: Area): Area {
  const whole: Area[] = [];
  whole.push({ root: storage, storage, start: 0, end: parts[parts.length - 1].end, offsets: [], parts: whole });
  return whole[0];
}

/** Whether the use only marks off another part. */
export function marksNeighbour(program: Program, { root, parts }: Area, use: Use): boolean {
  return parts.some((other) => other.root !== root && other.root === receiverOf(program, use));
}

/** Refuses unless the area's own uses stay inside it, and those of the other parts outside, in every block. */
export function requireApart(program: Program, area: Area, launch: Launch | undefined): void {
  const { source } = program;
  const { storage, parts, root } = area;
  if (parts.length > 0 && parts[0].root !== storage) {
    requireAllRead(program, storage);
    const [stray] =
      plainUses(program, storage, launch).find(
        ([use]) => !parts.some((part) => part.root === receiverOf(program, use)),
      ) ?? [];
    if (stray)
      refuse(
        `${source.placeOf(stray.node.span)} takes another pointer into \`${storage.name}\`, which may reach \`${root.name}\``,
      );
  }
  for (const part of parts.length > 1 ? parts : []) {
    const element = elementOf(program, part.root, 8, launch);
    const { uses } = namedArray(program, part.root, element, (use) => marksNeighbour(program, part, use));
    const [first, end] = [area.start, area === parts.at(-1) ? Infinity : area.end].map(
      (bit) => (bit - part.start) / element.bits,
    );
    for (const use of uses) {
      const [low, high] = reachOf(program, use, use.slots, launch, { stages: true });
      const isApart = part === area ? low >= first && high < end : high < first || low >= end;
      if (!isApart)
        refuse(
          `the index on ${source.placeOf(use.node.span)} may run from \`${part.root.name}\` into another part of \`${storage.name}\``,
        );
    }
  }
}
