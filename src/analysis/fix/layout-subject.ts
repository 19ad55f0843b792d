import { laneOf } from '../../algebra/lanes.ts';
import { plainPart } from '../../algebra/layout.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { leaves } from '../../algebra/tree.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { encloses } from '../../machine/span.ts';
import { enlarge, storageOf } from './allocation.ts';
import type { Edit } from './fix.ts';
import { follow, whyUnseen } from './flow.ts';
import { paddedLayout, strideEdits, swizzleEdits } from './layout-edits.ts';
import { LEVELS, type Level, isInput, siteOf, trailOf } from './layout-site.ts';
import type { Declaration } from './names.ts';
import { type Padding, type Remap, formula } from './remap.ts';
import type { Row } from './search.ts';
import { keyOf } from './source.ts';
import { type Member, type Plan, type Program, type Subject, planOf, refuse } from './subject.ts';
import { type Root, type Roots, endOf, viewsOfOneTile } from './tensor-roots.ts';

const NO_SWIZZLE = new Swizzle(0, 0, 0);
const CPP_EDITOR = { swizzleEdits, strideEdits };

interface Scene {
  readonly program: Program;
  readonly roots: Roots;
  readonly views: readonly (readonly [Root, Root])[];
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
  for (const [a, b] of views) join(a, b);
  const sets = new Map<Root | string, Root[]>();
  for (const root of roots) sets.set(leader(root), [...(sets.get(leader(root)) ?? []), root]);
  return [...sets.values()];
}

function membersOf({ program, roots }: Scene, own: readonly Root[]): Member[] {
  const set = new Set<Root | undefined>(own);
  return program.trace.accesses.flatMap((access, id) => {
    const first = access.instructions.map((instruction) => roots.of.get(instruction)).find((root) => set.has(root));
    return first ? [{ id, access, extentOf: (instruction) => roots.of.get(instruction) ?? first }] : [];
  });
}

/** The variables that point into the roots' memory, with their element type but with no layout. */
function rawPointers({ names }: Program, roots: readonly Root[]): Declaration[] {
  const isInside = (value: unknown): boolean =>
    value instanceof Pointer &&
    roots.some(
      (root) =>
        value.buffer === root.pointer.buffer &&
        value.type.bits === root.elementBits &&
        laneOf(value.at, 0) >= laneOf(root.start, 0) &&
        laneOf(value.at, 0) < endOf(root),
    );
  return names.declarations.filter((declaration) => names.valuesOf(declaration).some(isInside));
}

/** A plain index whose addresses the run does not have cannot be checked, and would not follow the new layout. */
function whyUnchecked(program: Program, roots: readonly Root[]): string | undefined {
  const { source, trace } = program;
  for (const { uses, name } of rawPointers(program, roots)) {
    for (const use of uses) {
      const parent = source.parentOf(use);
      const above = parent && source.parentOf(parent);
      if (parent?.kind !== 'index' || parent.object !== use || (above?.kind === 'unary' && above.op === '&')) continue;
      const seen = trace.accesses.filter(({ span }) => encloses(span, parent.span));
      if (seen.length === 0 || seen.some(({ unknown }) => unknown !== undefined))
        return `${source.placeOf(use.span)} indexes \`${name}\` without the layout, at addresses that this run does not show`;
    }
  }
  return undefined;
}

function rowsOf(program: Program, root: Root): Row[] {
  const written = plainPart(trailOf(program, root).at(-1)?.layout ?? root.tensor.layout);
  const pitches = leaves(written.stride).filter((stride): stride is number => typeof stride === 'number' && stride > 1);
  return [...new Set(pitches)]
    .filter((pitch) => paddedLayout(written, { kind: 'padding', pitch, pad: 1 }))
    .map((pitch) => ({ pitch, step: 1 }));
}

/** First in the hope that the allocation follows from `cosize`, and then with a larger one. */
function paddingPlans(program: Program, roots: readonly Root[], members: readonly Member[], remap: Padding): Plan[] {
  const editor = program.python ?? CPP_EDITOR;
  const strides = (): Edit[] =>
    roots.flatMap((root) => [
      ...(root.swizzle ? editor.swizzleEdits(program, root, 'atom', NO_SWIZZLE) : []),
      ...editor.strideEdits(program, root, remap),
    ]);
  if (program.python) return [planOf(strides)];
  const storages = (): Edit[] =>
    roots.flatMap((root) => {
      const { buffer } = root.pointer;
      const storage = storageOf(program, buffer) ?? refuse(`the declaration of ${buffer.name} is not in this text`);
      const launches = members.flatMap(({ access }) => (access.pointer.buffer === buffer && access.path.launch) || []);
      return enlarge(program, storage, launches, { times: remap.pitch + remap.pad, over: remap.pitch });
    });
  if (!roots.every(({ pointer }) => Number.isFinite(pointer.buffer.bits)))
    return ['its shared memory would have to grow, and the size is set outside this text'];
  return [planOf(strides), planOf(() => [...strides(), ...storages()])];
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
  const { source, names, python } = program;
  const members = membersOf(scene, all);
  if (members.length === 0) return [];
  // A tensor made in a loop has a root for each round. One of each is enough to edit.
  const roots = [
    ...new Map(all.map((root) => [keyOf(root.origin.span) + keyOf(siteOf(program, root, 'atom').span), root])).values(),
  ];
  const seeds = [
    ...roots.flatMap(({ origin }) => source.nodesAt(origin.span).filter(({ kind }) => kind === 'call')),
    ...rawPointers(program, roots).flatMap(({ uses }) => uses),
  ];
  const flow = follow(source, names, seeds);
  const hardwareOnly =
    flow.hardware !== undefined || python?.isForHardware || roots.some(({ swizzle }) => swizzle?.onBytes);
  const levels = LEVELS.slice(LEVELS.indexOf(level));

  function plans(remap: Remap): Plan[] {
    const blocked = roots.some((root) => !python && isInput(program, root))
      ? 'the layout is an input that this text lacks, so change it where it is defined'
      : (whyUnseen(source, flow) ?? whyUnchecked(program, roots) ?? python?.whyUnchecked(program, roots));
    if (blocked) return [blocked];
    if (remap.kind === 'xor') return ['CuTe has no layout for an XOR map that is not one Swizzle'];
    if (remap.kind === 'padding') return paddingPlans(program, roots, members, remap);
    return levels.map((at) =>
      planOf(() => roots.flatMap((root) => (python ?? CPP_EDITOR).swizzleEdits(program, root, at, remap.swizzle))),
    );
  }

  const split = (): Subject[] => {
    const finer = levels.slice(1).find((at) => connected(scene, all, at).length > 1);
    return finer && !hardwareOnly ? connected(scene, all, finer).flatMap((set) => subjectOf(scene, set, finer)) : [];
  };
  return [
    {
      span: siteOf(program, roots[0], level).span,
      members,
      search: { hardwareOnly, rows: rowsOf(program, roots[0]) },
      layoutUnder(remap) {
        const text = layoutText(roots[0], remap, hardwareOnly && !python);
        return python ? text.replace(/_(?=-?\d)/g, '').replace('Sw<', 'S<') : text;
      },
      plans,
      split,
    },
  ];
}

/** One subject for each expression that lays out tensors in shared memory. */
export function layoutSubjects(program: Program, roots: Roots): Subject[] {
  // A tensor under get_nonswizzle_portion only lends its shape to a fragment.
  const laidOut = roots.all.filter((root) => trailOf(program, root).at(-1)?.origin.name !== 'get_nonswizzle_portion');
  const scene = { program, roots, views: viewsOfOneTile(program, { ...roots, all: laidOut }) };
  return connected(scene, laidOut, 'atom').flatMap((set) => subjectOf(scene, set, 'atom'));
}
