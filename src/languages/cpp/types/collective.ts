import type { Collective, SharedPart, WarpRole } from '../../../machine/report.ts';
import type { Span } from '../../../machine/span.ts';
import { VOID, isScalarType } from '../../../machine/type.ts';
import type { Value } from '../../../machine/value.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { type TypeContext, isLibraryFile } from './context.ts';
import { enumeratorsOf, onHost } from './declaration.ts';
import { memberAt, numberAt } from './member-path.ts';
import { UserRecord } from './record.ts';
import { trial } from './template.ts';
import { operandCopy, outputCopy } from './thread-map.ts';

// What CUTLASS has picked for a collective or a kernel. It keeps that in members of fixed names.

type Part = readonly [label: string, path: string, make?: (cx: TypeContext, member: Value) => Value | undefined];

const forOperands = (operands: string, part: (x: string) => Part): Part[] => [...operands].map(part);

const MAINLOOP: readonly Part[] = [
  ['Policy', 'DispatchPolicy'],
  ['Tile', 'TileShape'],
  ['Cluster', 'DispatchPolicy::ClusterShape'],
  ['Stages', 'DispatchPolicy::Stages'],
  ['Tiled MMA', 'TiledMma'],
  ...forOperands('AB', (x) => [`Shared ${x}`, `SmemLayout${x}`]),
  ...forOperands('AB', (x) => [`Shared scales of ${x}`, `SmemLayoutSF${x}`]),
  ...forOperands('AB', (x) => [`${x} to shared`, `GmemTiledCopy${x}`]),
  ...forOperands('AB', (x) => [`${x} to registers`, `SmemCopyAtom${x}`]),
];

const EPILOGUE: readonly Part[] = [
  ['Epilogue policy', 'DispatchPolicy'],
  ['Epilogue tile', 'EpilogueTile'],
  ...forOperands('CD', (x) => [`Stages of ${x}`, `DispatchPolicy::Stages${x}`]),
  ...forOperands('CD', (x) => [`Shared ${x}`, `SmemLayout${x}`]),
  ['Accumulator to registers', 'CopyOpT2R'],
  ['C to shared', 'CopyOpG2S'],
  ['C to registers', 'CopyOpS2R'],
  ['D to shared', 'CopyOpR2S'],
  ['D to global', 'CopyOpS2G'],
];

const within = (owner: string, parts: readonly Part[]): Part[] =>
  parts.map(([label, path, make]) => [label, `${owner}::${path}`, make]);

/** A kernel of CUTLASS 2.x. */
function threadblockParts(cx: TypeContext, kernel: UserRecord): Part[] {
  const [m, n] = ['kM', 'kN'].map((name) => numberAt(cx, kernel, `Mma::Shape::${name}`));
  return [
    ['Tile', 'Mma::Shape'],
    ["A warp's tile", 'Mma::Policy::Operator::Shape'],
    ['Instruction', 'Mma::Policy::Operator::InstructionShape'],
    ['Stages', 'Mma::kStages'],
    ...forOperands('AB', (x) => [`${x} from global`, `Mma::Iterator${x}`, operandCopy]),
    ...forOperands('AB', (x) => [`${x} to shared`, `Mma::SmemIterator${x}`, operandCopy]),
    ...forOperands('AB', (x) => [`Shared ${x}`, `Mma::SmemIterator${x}::Layout`]),
    ['D to global', 'Epilogue::OutputTileIterator', (cx, iterator) => outputCopy(cx, iterator, [m, n])],
  ];
}

function partsOf(cx: TypeContext, record: UserRecord): readonly Part[] | undefined {
  const has = (name: string): boolean => record.member(name) !== undefined;
  if (!has('SharedStorage')) return undefined;
  if (has('CollectiveMainloop'))
    return [...within('CollectiveMainloop', MAINLOOP), ...within('CollectiveEpilogue', EPILOGUE)];
  if (has('DispatchPolicy')) return has('TiledMma') ? MAINLOOP : EPILOGUE;
  return has('Mma') && has('Epilogue') ? threadblockParts(cx, record) : undefined;
}

const GROUP_WARPS = 4;

function rolesOf(cx: TypeContext, kernel: UserRecord): WarpRole[] {
  const warps = (numberAt(cx, kernel, 'MaxThreadsPerBlock') || numberAt(cx, kernel, 'kThreadCount')) / WARP;
  const categories = memberAt(cx, kernel, 'WarpCategory');
  const loaders = GROUP_WARPS * numberAt(cx, kernel, 'NumLoadWarpGroups');
  const named = [...((isScalarType(categories) && enumeratorsOf(categories)?.names) || [])];
  // From Blackwell on, a category is the first warp that has it.
  const firsts: (readonly [string, number])[] =
    named.length > 0
      ? named.map(([role, first]) => [role, first instanceof Scalar ? Number(first.data) : NaN])
      : loaders > 0
        ? [
            ['Load', 0],
            ['MMA and epilogue', loaders],
          ]
        : [['Load, MMA and epilogue', 0]];
  const used = firsts.filter(([, first]) => first < warps).sort((a, b) => a[1] - b[1]);
  return used.map(([role, first], i) => ({ role, first, last: (used.at(i + 1)?.[1] ?? warps) - 1 }));
}

/** A smaller field, such as a pipeline's barriers, is not taken apart. */
const SMALL_BITS = 8 * 1024;

/** Of the members of a union, the largest stands for all. */
function sharedParts(record: UserRecord, prefix = ''): SharedPart[] {
  const shown = record.fields.filter(
    (field) =>
      !field.variant ||
      field ===
        record.fields
          .filter(({ variant }) => variant?.union === field.variant?.union)
          .reduce((a, b) => (b.type.bits > a.type.bits ? b : a)),
  );
  return shown.flatMap(({ name, type }) =>
    type instanceof UserRecord && !type.isLibrary && type.bits >= SMALL_BITS
      ? sharedParts(type, `${prefix}${name}.`)
      : type.bits >= SMALL_BITS
        ? [{ name: prefix + name, bytes: type.bits / 8 }]
        : [],
  );
}

function summarize(
  cx: TypeContext,
  name: string,
  span: Span,
  endLine: number,
  record: UserRecord,
): Collective | undefined {
  const { m, owner } = cx;
  const wanted = partsOf(cx, record);
  const storage = wanted && memberAt(cx, record, 'SharedStorage');
  if (!wanted || !(storage instanceof UserRecord)) return undefined;
  const show = (label: string, shown: string, value: Value | undefined): Collective['parts'] => {
    const binding = m.trace.bindings.length;
    if (value === undefined || value === VOID) return [];
    m.bind({ name: shown, span, endLine, role: 'alias', scope: owner }, value);
    return m.trace.bindings.length > binding ? [{ label, binding }] : [];
  };
  const parts = wanted.flatMap(([label, path, make]) => {
    const member = memberAt(cx, record, path);
    const made = make && member !== undefined ? trial(cx, () => make(cx, member)) : undefined;
    return show(label, `${name}::${path.replace('DispatchPolicy::', '')}`, made ?? member);
  });
  const bytes = storage.bits / 8;
  return {
    name,
    file: span.file,
    line: span.line,
    parts,
    roles: rolesOf(cx, record),
    shared: bytes > 0 ? { bytes, parts: sharedParts(storage) } : undefined,
  };
}

/** Shows at a place in the program what was picked for one of CUTLASS's collectives, kernels or the handles around them. */
export function showCollective(cx: TypeContext, name: string, span: Span, endLine: number, given: Value): void {
  const { m } = cx;
  const isOwn = !(given instanceof UserRecord) || given.isLibrary || !isLibraryFile(cx, given.decl.span.file);
  if (isOwn || m.mode !== 'inspect' || m.rerun || m.trace.collectives.has(given)) return;
  cx.at(span);
  const kernel = memberAt(cx, given, 'GemmKernel');
  if (kernel !== undefined && kernel !== given) return showCollective(cx, `${name}::GemmKernel`, span, endLine, kernel);
  const summary = onHost(cx, cx.owner, () => summarize(cx, name, span, endLine, given));
  if (summary) m.trace.collectives.set(given, summary);
}
