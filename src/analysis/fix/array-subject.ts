import type { Access } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { addressEdits } from './address-edits.ts';
import { type Target, paddingEdits, widthOf, xorEdits } from './array-edits.ts';
import type { Use } from './array-use.ts';
import { type NamedArray, namedArray, pointersIn, subscriptBits } from './array.ts';
import { Bounds } from './bounds.ts';
import { predict } from './costs.ts';
import { requireOneView, storageOf, viewsOf, wrapperOf } from './dynamic.ts';
import type { Edit } from './fix.ts';
import { bitsOfSubscript } from './index-edits.ts';
import { exactly } from './interval.ts';
import { type Declaration, isExtern, isKernel } from './names.ts';
import { type Area, elementOf, marksNeighbour, partsOf, rangeOf, requireApart, wholeOf } from './parts.ts';
import { type Pitched, pitchProposals, pitchedOf } from './pitch-edits.ts';
import { type Remap, formula } from './remap.ts';
import { Room } from './room.ts';
import type { Row } from './search.ts';
import { requireNotAssumed } from './sizes.ts';
import { keyOf, push } from './source.ts';
import {
  type Extent,
  type Member,
  type Plan,
  type Program,
  type Proposal,
  type Subject,
  refuse,
  unlessRefused,
} from './subject.ts';
import { tensorMapEdits, tensorMapSwizzle } from './tensor-maps.ts';
import { lengthsOf } from './type-size.ts';

interface Found {
  readonly id: number;
  readonly access: Access;
  readonly area: Area;
}

/** The storage of a buffer. Where a struct such as `SharedMemory<T>` hands it out, the kernel's pointer stands for it. */
function declarationOf(program: Program, { pointer: { buffer }, path: { launch } }: Access): Declaration | undefined {
  const { names, source } = program;
  const storage = storageOf(program, buffer);
  if (!storage || !launch || !wrapperOf(program, storage)) return storage;
  const views = names
    .functionsNamed(launch.kernel)
    .filter(isKernel)
    .flatMap((kernel) => viewsOf(program, kernel));
  const pointers = views.flatMap((view) => {
    const variable = 'kind' in view ? source.ancestorsOf(view).at(1) : undefined;
    return (variable?.kind === 'variable' && names.at(variable)) || [];
  });
  return (
    pointers.find(
      (pointer) =>
        !names.isChanged(pointer) &&
        pointersIn(program, pointer).some((held) => held.buffer === buffer && held.at === 0),
    ) ?? storage
  );
}

function fieldArea({ names, source }: Program, { pointer: { region }, span }: Access): Area | undefined {
  const fields = names.membersNamed(/\w+$/.exec(region?.name ?? '')?.[0] ?? '').filter(({ variable }) => variable);
  // Among fields of one name, the struct is that which the accessing function names, and of several the one in its file.
  const [node] = source.nodesAt(span);
  const fn = node && fields.length > 1 ? source.functionOf(node) : undefined;
  const mentioned = fn && names.mentionedBy(fn);
  const named = fields.filter(({ scope }) => scope?.kind === 'struct' && mentioned?.has(scope.name ?? ''));
  const root = named.find((field) => field.span.file === span.file) ?? named.at(0) ?? fields.at(0);
  return (
    root &&
    region && { root, storage: root, start: region.start, end: region.start + region.bits, offsets: [], parts: [] }
  );
}

/** `allRows` gets the subject's rows, since one constant may pad those of several arrays. */
function subjectOf(program: Program, found: readonly Found[], allRows: (() => Pitched[])[]): Subject | undefined {
  const { costs } = program;
  const byBuffer = new Map<Buffer, Found[]>();
  for (const each of found) push(byBuffer, each.access.pointer.buffer, each);
  const [worst] = [...byBuffer.values()].sort((a, b) => costs.excess(b) - costs.excess(a));
  if (costs.excess(worst) === 0) return undefined;

  const [
    {
      area,
      access: {
        path: { launch },
        pointer: { buffer },
      },
    },
  ] = worst;
  const { root, storage } = area;
  const narrowest = Math.min(...worst.map(({ access }) => access.pointer.type.bits));
  const element = elementOf(program, root, narrowest, launch);
  const stridesIn = ({ access }: Found): number[] =>
    subscriptBits(program, root, element.bits, access.path.launch).map((bits) => bits / element.bits);
  const strides = stridesIn(worst[0]);
  const memberOf = ({ id, access, area: { start, end } }: Found): Member => {
    const extent: Extent = { start, elementBits: element.bits, elements: Math.floor((end - start) / element.bits) };
    return { id, access, extentOf: () => extent };
  };
  const own = unlessRefused(() => namedArray(program, root, element, (use) => marksNeighbour(program, area, use)));
  const isDynamic = isExtern(storage) || (storage.scope?.kind !== 'struct' && storageOf(program, buffer) !== storage);
  const instances = [...byBuffer.values()].map(([first]) => first);

  // Taking in more of the program is the second choice, for a flat array that has its storage to itself.
  const isWidened =
    strides.length === 1 &&
    area.parts.length === 1 &&
    (typeof own === 'string' || own.uses.some((use) => use.sinks.some(({ moves }) => moves.length > 0)));
  const widened = isWidened ? unlessRefused(() => namedArray(program, root, element, () => false, 'stages')) : '';

  function targetFor(kind: Remap['kind'], array = own): Target {
    if (typeof array === 'string') refuse(array);
    if (isDynamic) requireOneView(program, storage);
    for (const instance of instances) requireApart(program, instance.area, instance.access.path.launch);
    const sizes = [
      ...lengthsOf(root.type),
      ...lengthsOf(storage.type),
      root.type,
      ...area.parts.flatMap(({ offsets }) => offsets.map(({ size }) => size)),
    ];
    for (const size of sizes) if (size) requireNotAssumed(program, size, `the size of \`${root.name}\``);
    if (strides.some(Number.isNaN)) refuse(`the lengths of \`${root.name}\` could not be worked out`);
    const merged = found.find(({ access }) => costs.isMerged(access));
    if (merged && kind !== 'padding')
      refuse(
        `the compiler merges the accesses on ${program.source.placeOf(merged.access.span)} into vectors, and an XOR in the index would stop that`,
      );
    const rooms = [
      new Room(program, array, area, elementOf(program, storage, element.bits, launch).bits, isDynamic),
      ...array.siblings.map(
        (other) =>
          new Room(program, array, { ...area, root: other, storage: other, parts: [] }, element.bits, false, true),
      ),
    ];
    return { program, array, rooms, launches: instances.map(({ access }) => access.path.launch) };
  }

  function edits(remap: Remap, array: NamedArray | string, xor = xorEdits): Edit[] {
    const target = targetFor(remap.kind, array);
    const swizzle = copy && unlessRefused(() => tensorMapSwizzle(target));
    if (copy)
      refuse(
        typeof swizzle === 'string'
          ? swizzle
          : `TMA on ${program.source.placeOf(copy.node.span)} can follow only the swizzle that fits its box`,
      );
    return remap.kind === 'padding' ? paddingEdits(target, remap) : xor(target, remap);
  }

  const sinks = [own, widened].flatMap((array) =>
    typeof array === 'string'
      ? []
      : array.uses.flatMap((use) => use.sinks.map((sink) => ({ ...sink, width: widthOf(array, sink) }))),
  );
  const copy = sinks.find(({ isTensorCopy }) => isTensorCopy);
  const hasRows = strides.length > 1 && !strides.some(Number.isNaN);
  const leading = sinks.find((sink) => sink.leading)?.leading;
  const pitches = hasRows ? strides : leading && [exactly(new Bounds(program, launch).of(leading)), 1];
  const rows = pitches?.slice(0, -1).flatMap((pitch, i): Row[] => (pitch > 0 ? [{ pitch, step: pitches[i + 1] }] : []));
  const isAlike = ([first]: readonly Found[]): boolean =>
    stridesIn(first).join() === strides.join() && first.access.pointer.type.bits === worst[0].access.pointer.type.bits;

  function withTensorMaps(): Proposal[] {
    const remap = copy && unlessRefused(() => tensorMapSwizzle(targetFor('swizzle')));
    if (typeof remap !== 'object' || remap.kind !== 'swizzle') return [];
    const title = `CU_TENSOR_MAP_SWIZZLE_${16 << remap.swizzle.bits}B`;
    const description =
      "Has TMA swizzle the tile, which acts on bytes, and gives the threads' indices the same XOR. The array is aligned to the pattern.";
    const plans = (): Plan[] => [unlessRefused(() => tensorMapEdits(targetFor('swizzle'), remap))];
    const describe: Proposal['describe'] = () => ({
      kind: 'swizzle',
      title,
      description,
      layout: subject.layoutUnder(remap),
    });
    return [
      {
        moves: 'elements',
        plans,
        predict: (member) => predict(costs, subject, member, remap),
        extraBytes: 0,
        describe,
      },
    ];
  }

  let pitched: Pitched[] | undefined;
  function ownRows(): Pitched[] {
    if (pitched) return pitched;
    const leave = (use: Use): boolean => marksNeighbour(program, area, use);
    const target = unlessRefused(() => targetFor('padding', namedArray(program, root, element, leave, 'headers')));
    return (pitched = typeof target === 'string' ? [] : pitchedOf(target, area, subject.members));
  }
  allRows.push(ownRows);

  const subject: Subject = {
    span: root.variable?.span ?? root.span,
    members: found.map(memberOf),
    searched: [...byBuffer.values()].filter(isAlike).flat().map(memberOf),
    prefersPadding: hasRows,
    search: {
      vectorBytes: Math.max(
        ...sinks.map(({ width }) => (width > 1 ? (width * element.bits) / 8 : 0)),
        ...found.map(({ access }) => (costs.isMerged(access) ? costs.compiled(access).bytes : 0)),
      ),
      rows,
      ...(hasRows && {
        changeable: strides.reduce((bits, stride, i) => bits | bitsOfSubscript(stride, strides[i - 1]), 0),
      }),
    },
    layoutUnder: (remap) => `element i of ${root.name} goes to ${formula(remap, 'i')}`,
    plans(remap) {
      const arrays = [own, ...(typeof widened === 'string' ? [] : [widened])];
      const indexed = arrays.map((array) => unlessRefused(() => edits(remap, array)));
      if (remap.kind === 'padding') return indexed;
      const finished = unlessRefused(() => edits(remap, own, addressEdits));
      // In dynamic memory that edit follows any pointer, so what stops it is the real obstacle.
      return isExtern(root) && typeof finished === 'string' ? [finished, ...indexed] : [...indexed, finished];
    },
    invited: () => pitchProposals(subject, ownRows(), () => allRows.flatMap((rowsOf) => rowsOf())),
    more: withTensorMaps,
  };
  return subject;
}

/** A helper that is given two parts of a storage can follow only one layout for both. */
function wholeFor(program: Program, found: readonly Found[]): Subject['whole'] {
  const roots = new Map(found.map(({ access, area }) => [keyOf(access.span), area.root]));
  if (found.every(({ access, area }) => roots.get(keyOf(access.span)) === area.root)) return undefined;
  return () =>
    subjectOf(
      program,
      found.map((each) => ({ ...each, area: wholeOf(each.area) })).sort((a, b) => a.id - b.id),
      [],
    );
}

/** One subject for each array with a conflict that these accesses reach through plain pointers, and the accesses left over. */
export function arraySubjects(program: Program, ids: readonly number[]): { subjects: Subject[]; rest: number[] } {
  const { accesses } = program.trace;
  const byBuffer = new Map<Buffer, number[]>();
  for (const id of ids) push(byBuffer, accesses[id].pointer.buffer, id);
  const [byRoot, rest] = [new Map<Declaration, Found[]>(), [] as number[]];
  for (const own of byBuffer.values()) {
    const storage = declarationOf(program, accesses[own[0]]);
    const parts = storage
      ? partsOf(
          program,
          storage,
          own.map((id) => accesses[id]),
        )
      : [];
    for (const id of own) {
      const access = accesses[id];
      const low = parts.length > 1 ? rangeOf(access)[0] : 0;
      const area = access.pointer.region ? fieldArea(program, access) : parts.findLast(({ start }) => start <= low);
      if (area) push(byRoot, area.root, { id, access, area });
      else rest.push(id);
    }
  }
  const allRows: (() => Pitched[])[] = [];
  const byStorage = new Map<Declaration, Found[]>();
  for (const each of [...byRoot.values()].flat()) push(byStorage, each.area.storage, each);
  const wholes = new Map([...byStorage].map(([storage, found]) => [storage, wholeFor(program, found)]));
  const subjects = [...byRoot.values()].flatMap((found) => {
    const subject = subjectOf(program, found, allRows);
    return subject ? { ...subject, whole: wholes.get(found[0].area.storage) } : [];
  });
  return { subjects, rest };
}

/** For memory whose declaration is not in the text, such as that behind a parameter of a pasted function. */
export function bareSubjects({ trace, python }: Program, ids: readonly number[]): Subject[] {
  const byBuffer = new Map<Buffer, Pick<Found, 'id' | 'access'>[]>();
  for (const id of ids) push(byBuffer, trace.accesses[id].pointer.buffer, { id, access: trace.accesses[id] });
  return [...byBuffer].map(([buffer, own]) => {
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
          : `the declaration of \`${buffer.name}\` is not in this program`,
      ],
    };
  });
}
