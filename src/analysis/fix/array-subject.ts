import { laneOf } from '../../algebra/lanes.ts';
import type { Access } from '../../machine/trace.ts';
import { enlarge, lengthsOf, storageOf } from './allocation.ts';
import { paddingEdits, xorEdits } from './array-edits.ts';
import { type Use, useOf } from './array-use.ts';
import { namedArray, pointersIn, receiverOf, subscriptBits } from './array.ts';
import type { Edit } from './fix.ts';
import { follow } from './flow.ts';
import { fieldOf } from './index-edits.ts';
import type { Declaration } from './names.ts';
import { type Padding, type Remap, formula } from './remap.ts';
import { type Extent, type Member, type Program, type Subject, planOf, refuse } from './subject.ts';
import { forEachThread } from './timeline.ts';

/** An array in shared memory: a `__shared__` variable, a field of one, or a part of one that a pointer marks off. */
interface Area {
  readonly root: Declaration;
  readonly storage: Declaration;
  /** In bits from the start of the buffer. */
  readonly start: number;
  readonly end: number;
  /** The pointers to the other parts of the storage. */
  readonly neighbours: readonly Declaration[];
}

function rangeOf(access: Access): readonly [low: number, high: number] {
  let [low, high] = [Infinity, 0];
  for (const instruction of access.instructions) {
    forEachThread(access, instruction, (thread) => {
      low = Math.min(low, laneOf(instruction.at, thread));
      high = Math.max(high, laneOf(instruction.at, thread) + 8 * access.bytes);
    });
  }
  return [low, high];
}

/** Splits one-dimensional storage where pointers such as `float* b = smem + 1024` start, unless an access crosses. */
function partsOf(program: Program, storage: Declaration, accesses: readonly Access[]): Area[] {
  const { buffer } = accesses[0].pointer;
  const ranges = accesses.map(rangeOf);
  const starts = new Map<number, Declaration>([[0, storage]]);
  const isIndexed = ({ uses }: Declaration): boolean =>
    uses.some((name) => !receiverOf(program, useOf(program, name, [1], NaN)));
  const carvers = lengthsOf(storage.type).length === 1 ? [storage] : [];
  for (const { uses } of carvers) {
    for (const name of uses) {
      const part = receiverOf(program, useOf(program, name, [1], NaN));
      const places = new Set(
        part
          ? pointersIn(program, part)
              .filter((p) => p.buffer === buffer)
              .map(({ at }) => at)
          : [],
      );
      const [at] = places;
      if (!part || places.size !== 1 || typeof at !== 'number' || Number.isNaN(at) || carvers.includes(part)) continue;
      if (ranges.some(([low, high]) => low < at && at < high)) continue;
      const other = starts.get(at);
      if (!other || !isIndexed(other)) starts.set(at, part);
      carvers.push(part);
    }
  }
  const size = Number.isFinite(buffer.bits) ? buffer.bits : Math.max(...ranges.map(([, high]) => high));
  const sorted = [...starts].sort(([a], [b]) => a - b);
  return sorted.map(([start, root], i) => ({
    root,
    storage,
    start,
    end: sorted[i + 1]?.[0] ?? size,
    neighbours: sorted.flatMap(([, other]) => (other === root ? [] : [other])),
  }));
}

function areaOf(program: Program, access: Access, parts: () => readonly Area[]): Area | undefined {
  const { region } = access.pointer;
  if (!region) {
    const [low] = rangeOf(access);
    return parts().findLast(({ start }) => start <= low);
  }
  const fields = program.names.declarations.filter(
    ({ name, scope }) => scope?.kind === 'struct' && name === /\w+$/.exec(region.name)?.[0],
  );
  const [root] = fields;
  return root && { root, storage: root, start: region.start, end: region.start + region.bits, neighbours: [] };
}

function subjectOf(program: Program, found: readonly { id: number; access: Access; area: Area }[]): Subject {
  const { source, names } = program;
  const { root, storage, neighbours, end } = found[0].area;
  const narrowest = Math.min(...found.map(({ access }) => access.pointer.type.bits));
  const elementBits = subscriptBits(program, root, narrowest).at(-1) ?? narrowest;
  const members = found.map(({ id, access, area }): Member => {
    const extent: Extent = {
      start: area.start,
      elementBits,
      elements: Math.floor((area.end - area.start) / elementBits),
    };
    return { id, access, extentOf: () => extent };
  });
  const marksNeighbour = (use: Use): boolean => neighbours.some((other) => other === receiverOf(program, use));
  const array = namedArray(program, root, elementBits, marksNeighbour);
  const { strides } = array.holders[0];
  const pointers = array.uses.filter(({ isElement }) => !isElement).map(({ node }) => node);
  const hardwareOnly = follow(source, names, pointers).hardware !== undefined;

  function makeRoom({ pitch, pad }: Padding): Edit[] {
    if (neighbours.some((other) => pointersIn(program, other).some(({ at }) => laneOf(at, 0) >= end)))
      refuse(`other arrays follow \`${root.name}\` in \`${storage.name}\`, and would have to move`);
    const launches = found.flatMap(({ access }) => access.path.launch ?? []);
    return enlarge(program, storage, launches, { times: pitch + pad, over: pitch });
  }

  function edits(remap: Remap): Edit[] {
    const unknown = program.trace.accesses.find(
      (access) =>
        access.unknown !== undefined && found.some((own) => own.access.pointer.buffer === access.pointer.buffer),
    );
    if (unknown && neighbours.length > 0)
      refuse(`it is not known which part of \`${storage.name}\` ${source.placeOf(unknown.span)} reaches`);
    if (remap.kind === 'padding' && found.some(({ access }) => !Number.isFinite(access.pointer.buffer.bits)))
      refuse('its shared memory would have to grow, and the size is set outside this text');
    if (strides.some(Number.isNaN)) refuse(`the lengths of \`${root.name}\` could not be worked out`);
    return remap.kind === 'padding'
      ? paddingEdits(program, array, members, remap, () => makeRoom(remap))
      : xorEdits(program, array, members, remap);
  }

  const hasRows = strides.length > 1 && !strides.some(Number.isNaN);
  const widths = array.uses.filter(({ isElement, width }) => isElement && width > 0).map(({ width }) => width);
  return {
    span: root.variable?.span ?? root.span,
    members,
    search: {
      hardwareOnly,
      vectorBytes: Math.max(0, ...widths.filter((width) => width > 1)) * (elementBits / 8),
      ...(hasRows && {
        rows: strides.slice(0, -1).map((pitch, i) => ({ pitch, step: strides[i + 1] })),
        changeable: strides.reduce((bits, stride, i) => bits | fieldOf(stride, strides[i - 1]), 0),
      }),
    },
    layoutUnder: (remap) => `${hardwareOnly ? 'byte' : 'element'} i of ${root.name} goes to ${formula(remap, 'i')}`,
    plans: (remap) => [planOf(() => edits(remap))],
  };
}

/** One subject for each array that these accesses reach through plain pointers. */
export function arraySubjects(program: Program, ids: readonly number[]): Subject[] {
  const { accesses } = program.trace;
  const parts = new Map<Access['pointer']['buffer'], readonly Area[]>();
  const byRoot = new Map<Declaration, { id: number; access: Access; area: Area }[]>();
  for (const id of ids) {
    const access = accesses[id];
    const { buffer } = access.pointer;
    const area = areaOf(program, access, () => {
      const storage = parts.has(buffer) ? undefined : storageOf(program, buffer);
      const own = ids.map((other) => accesses[other]).filter(({ pointer }) => pointer.buffer === buffer);
      if (storage) parts.set(buffer, partsOf(program, storage, own));
      return parts.get(buffer) ?? [];
    });
    if (area) byRoot.set(area.root, [...(byRoot.get(area.root) ?? []), { id, access, area }]);
  }
  return [...byRoot.values()].map((found) => subjectOf(program, found));
}

/** For memory whose declaration is not in the text, such as that behind a parameter of a pasted function. */
export function bareSubjects({ trace, python }: Program, ids: readonly number[]): Subject[] {
  const buffers = new Set(ids.map((id) => trace.accesses[id].pointer.buffer));
  return [...buffers].map((buffer) => {
    const own = ids
      .map((id) => ({ id, access: trace.accesses[id] }))
      .filter(({ access }) => access.pointer.buffer === buffer);
    const elementBits = Math.min(...own.map(({ access }) => access.pointer.type.bits));
    const size = Number.isFinite(buffer.bits) ? buffer.bits : Math.max(...own.map(({ access }) => rangeOf(access)[1]));
    const extent = { start: 0, elementBits, elements: Math.floor(size / elementBits) };
    return {
      span: own[0].access.span,
      members: own.map((member) => ({ ...member, extentOf: () => extent })),
      search: {},
      layoutUnder: (remap) => `element i of ${buffer.name} goes to ${formula(remap, 'i')}`,
      plans: () => [
        python
          ? 'it is reached through a pointer, with no layout to change'
          : `the declaration of \`${buffer.name}\` is not in this text`,
      ],
    };
  });
}
