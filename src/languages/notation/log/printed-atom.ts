import { complement } from '../../../algebra/complement.ts';
import { composition } from '../../../algebra/composition.ts';
import { concatenate } from '../../../algebra/construction.ts';
import { unlessRefused } from '../../../algebra/error.ts';
import { type Printable, format } from '../../../algebra/format.ts';
import { valueOf } from '../../../algebra/int.ts';
import { leftInverse } from '../../../algebra/inverse.ts';
import type { Layout, Tiler } from '../../../algebra/layout.ts';
import { cosize, size } from '../../../algebra/measure.ts';
import { mode } from '../../../algebra/modes.ts';
import { parse, parseLayout } from '../../../algebra/notation.ts';
import { allDefinitions, findOperation } from '../../../atoms/catalogue/catalogue.ts';
import type { CopyOperation, MmaOperation, Operation } from '../../../atoms/catalogue/operation.ts';
import { CopyAtom, TiledCopy } from '../../../atoms/tiled-copy.ts';
import { MmaAtom, makeTiledMma } from '../../../atoms/tiled-mma.ts';
import { unsignedOfBits } from '../../../numerics/scalar-type.ts';

// What `print` gives for an atom has its layouts, but not its instruction. That is found in the catalogue by them.

/** The fields of a printed atom, by their C++ names. */
export type Fields = ReadonlyMap<string, string>;

const FIELD_NAMES: readonly (readonly [string, RegExp])[] = [
  ['ThrLayoutVMNK', /Thr ?Layout ?VMNK/],
  ['PermutationMNK', /Permutation ?MNK/],
  ['ThrID', /ThrID/],
  ['Shape_MNK', /Shape[_ ]MNK/],
  ['LayoutA_TV', /LayoutA_TV|TV Layout A/],
  ['LayoutB_TV', /LayoutB_TV|TV Layout B/],
  ['LayoutC_TV', /LayoutC_TV|TV Layout C/],
  ['Tiler_MN', /Tiler[_ ]MN/],
  ['TiledLayout_TV', /TiledLayout_TV|TV Layout tiled/],
  ['ValLayoutSrc', /ValLayoutSrc|TV Layout Src/],
  ['ValLayoutDst', /ValLayoutDst|TV Layout Dst/],
  ['ValLayoutRef', /ValLayoutRef/],
  ['ValueType', /Value ?[Tt]ype/],
];

export function fieldIn(line: string): readonly [name: string, value: string] | undefined {
  const colon = line.search(/[A-Za-z]:\s/) + 1;
  const name = FIELD_NAMES.find(([, pattern]) => pattern.test(line.slice(Math.max(0, colon - 20), colon)))?.[0];
  return name === undefined ? undefined : [name, line.slice(colon + 1).trim()];
}

/** The DSL prints static integers without their mark. */
const bare = (text = ''): string => text.replace(/[\s_]/g, '');

function agrees(fields: Fields, wanted: Readonly<Record<string, Printable>>): boolean {
  return Object.entries(wanted).every(
    ([name, value]) => !fields.has(name) || bare(fields.get(name)) === bare(format(value)),
  );
}

/** Those whose names fit. A template's arguments are tried as zeros, which is K-major for wgmma. */
function operations(fits: (name: string) => boolean): Operation[] {
  return allDefinitions()
    .filter(({ name }) => fits(name))
    .flatMap(
      ({ name }) => unlessRefused(() => findOperation(name)) ?? unlessRefused(() => findOperation(name, [0, 0])) ?? [],
    );
}

function mmaOperation(fields: Fields): MmaOperation | undefined {
  const shape = fields.get('Shape_MNK')?.match(/\d+/g)?.join('x');
  const named = operations((name) => name.includes(shape === undefined ? 'SM' : `_${shape}_`));
  const scalar = findOperation('UniversalFMA', [unsignedOfBits(32) ?? 0]);
  const fitting = [...named, ...(scalar ? [scalar] : [])].filter(
    (op): op is MmaOperation =>
      op.kind === 'mma' && agrees(fields, { ThrID: op.thrId, LayoutA_TV: op.a, LayoutB_TV: op.b, LayoutC_TV: op.c }),
  );
  return fitting.find(({ name }) => name.includes('F32F16F16')) ?? fitting[0];
}

function copyAtom(fields: Fields): CopyAtom | undefined {
  const type = unsignedOfBits(Number(/\d+/.exec(fields.get('ValueType') ?? '')?.[0]));
  if (!type) return undefined;
  const vector = unsignedOfBits(type.bits * valueOf(size(layoutOf(fields, 'ValLayoutSrc'), 1)));
  const plain = vector && findOperation('UniversalCopy', [vector]);
  return [...(plain ? [plain] : []), ...operations((name) => /LDSM|STSM|TMEM_(LOAD|STORE)|DefaultCopy/.test(name))]
    .filter((op): op is CopyOperation => op.kind === 'copy')
    .flatMap((op) => unlessRefused(() => new CopyAtom(op, type)) ?? [])
    .find(({ op, src, dst, ref }) =>
      agrees(fields, { ThrID: op.thrId, ValLayoutSrc: src, ValLayoutDst: dst, ValLayoutRef: ref }),
    );
}

const layoutOf = (fields: Fields, name: string): Layout => parseLayout(fields.get(name) ?? '', 'dsl');
const tilerOf = (fields: Fields, name: string): Tiler => parse(fields.get(name) ?? '_', 'dsl') as Tiler;

function tiledMma(op: MmaOperation, fields: Fields): MmaAtom | undefined {
  const threads = layoutOf(fields, 'ThrLayoutVMNK');
  // The atoms are laid over the threads that one atom leaves free.
  const places = leftInverse(complement(op.thrId, cosize(threads)));
  const atoms = composition(places, concatenate([1, 2, 3].map((i) => mode(threads, i))));
  const mma = makeTiledMma(op, atoms, tilerOf(fields, 'PermutationMNK'));
  return agrees(fields, { ThrLayoutVMNK: mma.threads }) ? mma : undefined;
}

/** The atom that prints so, tiled if the fields say how. Undefined if they are not whole, or fit no instruction. */
export function printedAtom(fields: Fields): MmaAtom | CopyAtom | undefined {
  return unlessRefused(() => {
    if (fields.has('LayoutC_TV')) {
      const op = mmaOperation(fields);
      return op && (fields.has('ThrLayoutVMNK') ? tiledMma(op, fields) : new MmaAtom(op));
    }
    const atom = copyAtom(fields);
    if (!atom || !fields.has('TiledLayout_TV')) return atom;
    return new TiledCopy(atom, layoutOf(fields, 'TiledLayout_TV'), tilerOf(fields, 'Tiler_MN'));
  });
}
