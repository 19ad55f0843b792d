import { Swizzle } from '../../algebra/swizzle.ts';
import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { type Node, perNode } from '../../languages/cpp/syntax/walk.ts';
import { type Target, xorEdits } from './array-edits.ts';
import { isWholeArray } from './array-use.ts';
import { Bounds } from './bounds.ts';
import { carriersOf } from './carriers.ts';
import { insertBefore, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { requireAllRead } from './hidden.ts';
import { statementAfter } from './insertions.ts';
import { exactly } from './interval.ts';
import { isExtern, isShared } from './names.ts';
import type { Remap } from './remap.ts';
import { isLiteral, requireAllInstances } from './sizes.ts';
import { calleeName } from './source.ts';
import { type Program, refuse, requireWritten } from './subject.ts';
import { lengthsOf } from './type-size.ts';

// TMA swizzles what it copies as its tensor map says. The threads must then apply the same XOR to their indices.

/** A call of `cuTensorMapEncodeTiled` with no swizzle, and all that uses its map. */
interface TensorMap {
  readonly mode: Expr;
  readonly box: Expr;
  readonly users: ReadonlySet<Node>;
}

const ARGUMENT = { map: 0, box: 6, swizzle: 9 };
/** The swizzle's pattern repeats after this many bytes, and is one of the address. */
const PATTERN_BYTES = 1024;

function usersOf(program: Program, given: Expr): Set<Node> {
  const { names, source } = program;
  const map = given.kind === 'unary' && given.op === '&' ? names.of(given.operand) : undefined;
  if (!map) return new Set([given]);
  requireAllRead(program, map);
  const [reached, users] = [new Set<Node>(map.uses.filter((use) => source.parentOf(use) !== given)), new Set<Node>()];
  for (const node of reached) {
    const parent = source.parentOf(node) ?? node;
    const next = parent.kind === 'unary' || parent.kind === 'cast' ? [parent] : carriersOf(program, node);
    const isIdle =
      (parent.kind === 'asm' && parent.text.includes('prefetch')) ||
      (parent.kind === 'call' && /prefetch/.test(calleeName(parent)));
    if (next) next.forEach((each) => reached.add(each));
    else if (!isIdle) users.add(parent);
  }
  return users;
}

const encodingsIn = perNode(({ source }: Program) =>
  source
    .all('call')
    .filter(({ args }) =>
      /\bCU_TENSOR_MAP_SWIZZLE_/.test(args.length > ARGUMENT.swizzle ? source.textOf(args[ARGUMENT.swizzle].span) : ''),
    ),
);

/** The maps of the array's copies, which must serve no other memory. */
function mapsOf({ program, array }: Target): TensorMap[] {
  const { source } = program;
  const copies = array.uses.flatMap((use) =>
    use.sinks.filter(({ isTensorCopy }) => isTensorCopy).map((sink) => ({ use, sink })),
  );
  const maps = encodingsIn(program)
    .map(({ args }) => ({
      mode: args[ARGUMENT.swizzle],
      box: args[ARGUMENT.box],
      users: usersOf(program, args[ARGUMENT.map]),
    }))
    .filter(({ users }) => copies.some(({ sink }) => users.has(sink.node)));
  for (const { use, sink } of copies) {
    const place = source.placeOf(sink.node.span);
    if (!isWholeArray(use) || sink.moves.length > 0 || sink.isShared)
      refuse(`TMA on ${place} copies a part of it, or other memory too`);
    if (!maps.some(({ users }) => users.has(sink.node)))
      refuse(`the tensor map of the copy on ${place} is made where it cannot be followed`);
  }
  for (const { mode, users } of maps) {
    const other = [...users].find((user) => !copies.some(({ sink }) => sink.node === user));
    if (other) refuse(`${source.placeOf(other.span)} also uses its tensor map`);
    requireWritten(source, mode.span, 'CU_TENSOR_MAP_SWIZZLE_NONE', 'the swizzle of its tensor map');
  }
  return maps;
}

function innerExtent(
  { names, source }: Program,
  { box }: TensorMap,
): { readonly extent: Expr; readonly declaration: Node } {
  const { value, variable, uses } = names.of(box) ?? {};
  const extent = value?.kind === 'braces' ? value.items.at(0) : undefined;
  const isSet = uses?.some((use) => source.parentOf(use)?.kind === 'index');
  return extent && variable && !isSet
    ? { extent, declaration: variable }
    : refuse(`the box on ${source.placeOf(box.span)} is not written out`);
}

/** The mode whose span is one row of the box, as a swizzle of element offsets. */
export function tensorMapSwizzle(target: Target): Remap {
  const { program, array } = target;
  const rows = new Set(
    mapsOf(target).map(
      (map) => exactly(new Bounds(program, undefined).of(innerExtent(program, map).extent)) * (array.element.bits / 8),
    ),
  );
  const [bytes] = rows;
  if (rows.size > 1 || ![32, 64, 128].includes(bytes))
    refuse('TMA swizzles only a box whose rows have 32, 64 or 128 bytes');
  return { kind: 'swizzle', swizzle: new Swizzle(Math.log2(bytes / 16), Math.log2(128 / array.element.bits), 3) };
}

/** Sets the mode in the maps, aligns the array to the pattern, and swizzles the threads' own accesses. */
export function tensorMapEdits(target: Target, remap: Remap): Edit[] {
  const { program, array } = target;
  const { source } = program;
  const { declaration: root } = array.holders[0];
  const { variable } = root;
  if (!variable || !isShared(root) || isExtern(root) || remap.kind !== 'swizzle')
    refuse(`\`${root.name}\` is not an array of its own, which could be aligned`);
  const bytes = 16 << remap.swizzle.bits;
  const pinned = (size: Expr | undefined, after: Node): Edit[] => {
    if (!size || isLiteral(program, size)) return [];
    requireAllInstances(program, size, 'the row');
    const value = exactly(new Bounds(program, array.element.launch).of(size));
    return [
      statementAfter(
        source,
        after,
        `static_assert(${source.operand(size)} == ${value}, "the ${bytes}-byte swizzle of ${root.name} needs this row");`,
      ),
    ];
  };
  const uses = array.uses.map((use) => ({ ...use, sinks: use.sinks.filter(({ isTensorCopy }) => !isTensorCopy) }));
  const { alignment } = variable;
  const isAligned = alignment && new Bounds(program, undefined).of(alignment)[0] >= PATTERN_BYTES;
  return [
    ...(isAligned
      ? []
      : [
          alignment
            ? replace(alignment.span, String(PATTERN_BYTES))
            : insertBefore(variable.span, `__align__(${PATTERN_BYTES}) `),
        ]),
    ...lengthsOf(root.type)
      .slice(1)
      .flatMap((length) => pinned(length, variable)),
    ...xorEdits({ ...target, array: { ...array, uses } }, remap, true),
    ...mapsOf(target).flatMap((map) => {
      const { extent, declaration } = innerExtent(program, map);
      return [
        replace(map.mode.span, source.textOf(map.mode.span).replace('SWIZZLE_NONE', `SWIZZLE_${bytes}B`)),
        ...pinned(extent, declaration),
      ];
    }),
  ];
}
