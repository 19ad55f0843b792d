import { laneOf } from '../../algebra/lanes.ts';
import { plainPart } from '../../algebra/layout.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { leaves } from '../../algebra/tree.ts';
import { Bounds } from './bounds.ts';
import { kernelsUsing, launchSizes, requireRoomFor, storageOf, writtenSize } from './dynamic.ts';
import { insertBefore } from './edits.ts';
import type { Edit } from './fix.ts';
import { atomProposals } from './hardware-atoms.ts';
import { swizzleEdits } from './layout-edits.ts';
import { LEVELS, type Level, isInput, siteOf, trailOf } from './layout-site.ts';
import { isExtern } from './names.ts';
import { PythonEditor } from './python-edits.ts';
import { pythonDemands } from './python-flow.ts';
import { type Padding, type Remap, formula } from './remap.ts';
import type { Row } from './search.ts';
import { paddedSize, requireOwnText, withPadding } from './sizes.ts';
import { keyOf, push } from './source.ts';
import { paddedLayout, paddedStrides } from './stride-edits.ts';
import { type Member, type Plan, type Program, type Subject, refuse, unlessRefused } from './subject.ts';
import { demandsOf } from './tensor-flow.ts';
import { type Root, type Roots, endOf, viewsOfOneTile } from './tensor-roots.ts';
import { lengthsOf } from './type-size.ts';

const NO_SWIZZLE = new Swizzle(0, 0, 0);

interface Scene {
  readonly program: Program;
  readonly roots: Roots;
  readonly views: ReadonlyMap<Root, readonly Root[]>;
  /** The accesses that go through each root. */
  readonly users: ReadonlyMap<Root, readonly number[]>;
}

/** The sets of roots that share an expression or a tile. */
function connected({ program, views }: Scene, roots: readonly Root[], level: Level): Root[][] {
  const leaders = new Map<Root | string, Root | string>();
  const leader = (item: Root | string): Root | string => {
    const above = leaders.get(item);
    return above === undefined ? item : leader(above);
  };
  const join = (a: Root | string, b: Root | string): void => {
    if (leader(a) !== leader(b)) leaders.set(leader(a), leader(b));
  };
  for (const root of roots) join(root, keyOf(siteOf(program, root, level).span));
  for (const root of roots) for (const view of views.get(root) ?? []) join(root, view);
  const sets = new Map<Root | string, Root[]>();
  for (const root of roots) push(sets, leader(root), root);
  return [...sets.values()];
}

function membersOf({ program, roots, users }: Scene, own: readonly Root[]): Member[] {
  const firsts = new Map(own.toReversed().flatMap((root) => (users.get(root) ?? []).map((id) => [id, root] as const)));
  return [...firsts]
    .sort(([a], [b]) => a - b)
    .map(([id, first]) => ({
      id,
      access: program.trace.accesses[id],
      extentOf: (instruction) => roots.of.get(instruction) ?? first,
    }));
}

/** What all uses ask of a new layout that is written at that level. Without one, the layouts themselves are not followed. */
function usesOf(
  { program, roots }: Scene,
  own: readonly Root[],
  level?: Level | 'strides',
): { vectorBytes: number; isForHardware: boolean; isMeasured?: boolean } {
  const { python, source } = program;
  const sites = own
    .map(
      (root) =>
        (level === 'strides' ? trailOf(program, root).at(-1)?.origin : level && siteOf(program, root, level)) ??
        root.origin,
    )
    .filter((site, i) => site !== own[i].origin);
  if (python)
    return pythonDemands(
      program,
      python,
      roots,
      own,
      sites.flatMap(({ span }) => python.callAt(span) ?? []),
      level === 'strides',
    );
  const { vectorBytes, hardware, descriptor, isMeasured } = demandsOf(
    program,
    roots,
    own,
    sites.flatMap(({ span }) => source.nodesAt(span).slice(0, 1)),
    level === 'strides',
  );
  return { vectorBytes, isMeasured, isForHardware: (hardware ?? descriptor) !== undefined };
}

function rowsOf(program: Program, root: Root): Row[] {
  const written = plainPart(trailOf(program, root).at(-1)?.layout ?? root.tensor.layout);
  const pitches = leaves(written.stride).filter((stride): stride is number => typeof stride === 'number' && stride > 1);
  return [...new Set(pitches)]
    .filter((pitch) => paddedLayout(written, { kind: 'padding', pitch, pad: 1 }))
    .map((pitch) => ({ pitch, step: 1 }));
}

/** The length of the array that holds a root, or the sizes in the launches, with room for the padding. */
function enlarged(program: Program, { pointer: { buffer } }: Root, pitch: number | string, pad: number): Edit[] {
  const { source } = program;
  const storage = storageOf(program, buffer) ?? refuse(`the declaration of \`${buffer.name}\` is not in this program`);
  if (isExtern(storage))
    return launchSizes(program, kernelsUsing(program, storage)).map((size) =>
      withPadding(source, writtenSize(program, size), pitch, pad),
    );
  const [length, ...inner] = lengthsOf(storage.type);
  if (!length || inner.length > 0) refuse(`the size of \`${storage.name}\` is not one length that could grow`);
  requireOwnText(source, length, `the length of \`${storage.name}\``);
  return [withPadding(source, length, pitch, pad)];
}

/** First in the hope that the allocation follows from `cosize`, and then with a larger one. */
function paddingPlans(scene: Scene, all: readonly Root[], roots: readonly Root[], remap: Padding): Plan[] {
  const { program } = scene;
  const unswizzled = (edit: typeof swizzleEdits): Edit[] =>
    roots.flatMap((root) => (root.swizzle ? edit(program, root, 'atom', NO_SWIZZLE) : []));
  if (program.python) {
    const editor = new PythonEditor(program.python);
    const plan = (): Edit[] => {
      const edits = roots.flatMap((root) => editor.strideEdits(program, root, remap));
      usesOf(scene, all, 'strides');
      return [...unswizzled(editor.swizzleEdits.bind(editor)), ...edits];
    };
    return [unlessRefused(plan)];
  }
  if (!roots.every(({ pointer }) => Number.isFinite(pointer.buffer.bits)))
    return ['its shared memory would have to grow, and the size is set outside this program'];
  const plan = (isEnlarged: boolean): Edit[] => {
    const strides = roots.map((root) => ({ root, ...paddedStrides(program, root, remap) }));
    const { isMeasured } = usesOf(scene, all, 'strides');
    const edits = strides.flatMap(({ root, edits: own, generic }) => {
      const storage = storageOf(program, root.pointer.buffer);
      if (storage && isExtern(storage))
        requireRoomFor(program, kernelsUsing(program, storage), paddedSize(remap.pitch, remap.pad));
      // The run shows only that the present sizes fit, and that the present tensors do not meet.
      const isAlone = scene.roots.over(root.pointer.buffer).every((other) => other.start === root.start);
      if (generic && (isEnlarged ? !generic.pitch || !isAlone : !isMeasured))
        refuse(
          `the size of \`${root.pointer.buffer.name}\` does not follow from the layout, whose sizes may be others`,
        );
      return [...own, ...(isEnlarged ? enlarged(program, root, generic?.pitch ?? remap.pitch, remap.pad) : [])];
    });
    return [...unswizzled(swizzleEdits), ...edits];
  };
  return [false, true].map((isEnlarged) => unlessRefused(() => plan(isEnlarged)));
}

/** A swizzle of byte addresses moves them within rows of 128 bytes, so the memory must start at one. */
function alignmentEdits(program: Program, { pointer, swizzle, origin }: Root): Edit[] {
  const { names, source } = program;
  const storage = swizzle?.onBytes && !program.python ? storageOf(program, pointer.buffer) : undefined;
  if (!storage?.variable) return [];
  const fields = source
    .nodesAt(origin.span)
    .flatMap((call) => [...names.ingredientsOf(call)].flatMap((node) => names.meaningsOf(node)));
  const alignments = [storage, ...fields].flatMap(({ variable }) => variable?.alignment ?? []);
  if (alignments.some((alignment) => new Bounds(program, undefined).of(alignment)[0] >= 128) || isExtern(storage))
    return [];
  return [insertBefore(storage.variable.span, '__align__(128) ')];
}

function layoutText({ tensor, elementBits }: Root, remap: Remap, onBytes: boolean): string {
  const plain = plainPart(tensor.layout);
  if (remap.kind === 'xor') return `${plain.toString()}, then offset i goes to ${formula(remap, 'i')}`;
  if (remap.kind === 'padding') return paddedLayout(plain, remap)?.toString() ?? formula(remap, 'i');
  const offset = onBytes ? `smem_ptr[${elementBits}b](unset)` : '_0';
  return remap.swizzle.bits === 0 ? plain.toString() : `${remap.swizzle.toString()} o ${offset} o ${plain.toString()}`;
}

function subjectOf(scene: Scene, all: readonly Root[], level: Level): Subject[] {
  const { program } = scene;
  const { source, costs, python } = program;
  const members = membersOf(scene, all);
  if (costs.excess(members) === 0) return [];
  // A tensor made in a loop has a root for each round. One of each is enough to edit.
  const roots = [
    ...new Map(all.map((root) => [keyOf(root.origin.span) + keyOf(siteOf(program, root, 'atom').span), root])).values(),
  ];
  const uses = unlessRefused(() => usesOf(scene, all));
  const isReadByHardware = program.trace.asyncAccesses.some(({ pointer }) =>
    all.some(
      (root) =>
        root.pointer.buffer === pointer.buffer &&
        laneOf(pointer.at, 0) >= laneOf(root.start, 0) &&
        laneOf(pointer.at, 0) < endOf(root),
    ),
  );
  const isForHardware = isReadByHardware || (typeof uses !== 'string' && uses.isForHardware);
  const hardwareOnly = isForHardware || roots.some(({ swizzle }) => swizzle?.onBytes);
  const levels = LEVELS.slice(LEVELS.indexOf(level));
  const merged = members.find(({ access }) => costs.isMerged(access) && !access.instructions[0].tensor);

  function swizzled(at: Level, swizzle: Swizzle): Edit[] {
    const edits = roots.flatMap((root) =>
      (python ? new PythonEditor(python) : { swizzleEdits }).swizzleEdits(program, root, at, swizzle),
    );
    if (usesOf(scene, all, at).vectorBytes > (typeof uses === 'string' ? 0 : uses.vectorBytes))
      refuse('another tensor with this layout may take wider vectors');
    return [...edits, ...roots.flatMap((root) => alignmentEdits(program, root))];
  }

  function plans(remap: Remap): Plan[] {
    if (roots.some((root) => !python && isInput(program, root)))
      return ['the layout is only a guess, so change it where it is defined'];
    if (typeof uses === 'string') return [uses];
    if (isForHardware)
      return ['wgmma, tcgen05 or TMA also uses this memory, and needs the layout atom that goes with the swizzle'];
    if (remap.kind === 'xor') return ['CuTe has no layout for an XOR map that is not one Swizzle'];
    if (remap.kind === 'padding') return paddingPlans(scene, all, roots, remap);
    if (merged)
      return [
        `the compiler merges the accesses on ${source.placeOf(merged.access.span)} into vectors, and a swizzle would stop that`,
      ];
    return levels.map((at) => unlessRefused(() => swizzled(at, remap.swizzle)));
  }

  const split = (): Subject[] => {
    const finer = levels.slice(1).find((at) => connected(scene, all, at).length > 1);
    return finer && !hardwareOnly ? connected(scene, all, finer).flatMap((set) => subjectOf(scene, set, finer)) : [];
  };
  return [
    {
      span: siteOf(program, roots[0], level).span,
      members,
      search: {
        hardwareOnly,
        vectorBytes: typeof uses === 'string' ? 0 : uses.vectorBytes,
        rows: rowsOf(program, roots[0]),
      },
      layoutUnder(remap) {
        const text = layoutText(roots[0], remap, hardwareOnly && !python);
        return python ? text.replace(/_(?=-?\d)/g, '').replace('Sw<', 'S<') : text;
      },
      plans,
      tileOf: ({ access }) => scene.roots.of.get(access.instructions[0])?.tensor,
      more: () => (isForHardware && !python ? atomProposals(program, scene.roots, all, members) : []),
      split,
    },
  ];
}

/** One subject for each expression that lays out tensors with a conflict, and the accesses that go through no tensor. */
export function layoutSubjects(
  program: Program,
  roots: Roots,
  ids: readonly number[],
): { subjects: Subject[]; rest: number[] } {
  // A tensor under get_nonswizzle_portion only lends its shape to a fragment.
  const laidOut = new Set(
    roots.all.filter((root) => trailOf(program, root).at(-1)?.origin.name !== 'get_nonswizzle_portion'),
  );
  const [views, users, rest] = [new Map<Root, Root[]>(), new Map<Root, number[]>(), [] as number[]];
  for (const [a, b] of viewsOfOneTile(program, roots, laidOut)) push(views, a, b);
  for (const id of ids) {
    const own = new Set(
      program.trace.accesses[id].instructions.flatMap((instruction) => roots.of.get(instruction) ?? []),
    );
    for (const root of own) push(users, root, id);
    if (![...own].some((root) => laidOut.has(root))) rest.push(id);
  }
  const scene = { program, roots, views, users };
  return { subjects: connected(scene, [...laidOut], 'atom').flatMap((set) => subjectOf(scene, set, 'atom')), rest };
}
