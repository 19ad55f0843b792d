import { type Printable, format } from '../algebra/format.ts';
import { flatCoord } from '../algebra/slice.ts';
import { atLane } from '../algebra/term.ts';
import { CopyAtom, ThrCopy, TiledCopy } from './tiled-copy.ts';
import { MmaAtom, ThrMma, TiledMma } from './tiled-mma.ts';

export type Atom = MmaAtom | CopyAtom | ThrCopy;

export function isAtom(x: unknown): x is Atom {
  return x instanceof MmaAtom || x instanceof CopyAtom || x instanceof ThrCopy;
}

function section(title: string, fields: Readonly<Record<string, Printable>>): string {
  const width = Math.max(...Object.keys(fields).map((name) => name.length)) + 2;
  const lines = Object.entries(fields).map(([name, value]) => `  ${`${name}:`.padEnd(width)}${format(value)}\n`);
  return `${title}\n${lines.join('')}`;
}

/** The lines that `cute::print` gives. */
export function formatAtom(atom: Atom, lane: number): string {
  if (atom instanceof ThrCopy)
    return section('ThrCopy', { ThrIdx: atLane(atom.thread, lane) }) + formatAtom(atom.copy, lane);
  let text = '';
  if (atom instanceof CopyAtom) {
    if (atom instanceof TiledCopy)
      text += section('TiledCopy', { Tiler_MN: atom.tiler, TiledLayout_TV: atom.threadValues });
    const { op, src, dst, ref, type } = atom;
    return (
      text +
      section('Copy_Atom', {
        ThrID: op.thrId,
        ValLayoutSrc: src,
        ValLayoutDst: dst,
        ValLayoutRef: ref,
        ValueType: `${type.bits}b`,
      })
    );
  }
  if (atom instanceof ThrMma)
    text += section('ThrMMA', { 'Thr VMNK': flatCoord(atom.threads, atLane(atom.thread, lane)) });
  if (atom instanceof TiledMma)
    text += section('TiledMMA', { ThrLayoutVMNK: atom.threads, PermutationMNK: atom.permutation });
  const { thrId, shape, a, b, c } = atom.op;
  return text + section('MMA_Atom', { ThrID: thrId, Shape_MNK: shape, LayoutA_TV: a, LayoutB_TV: b, LayoutC_TV: c });
}
