import { CuteError, unlessRefused } from '../../algebra/error.ts';
import { atomSheet } from '../../analysis/atoms/comparison.ts';
import { describedSides } from '../../analysis/atoms/descriptor-sheet.ts';
import { metadataSheet, mmaSheet, scaleSheet } from '../../analysis/atoms/mma-sheet.ts';
import {
  type Pairing,
  type Verdict,
  matrixCopies,
  pairableOperands,
  pairingSheet,
  verdictOf,
} from '../../analysis/atoms/pairing.ts';
import type { Sheet } from '../../analysis/atoms/sheet.ts';
import { type Source, cppSource, dslSource, hasCpp, pairingSource } from '../../analysis/atoms/source.ts';
import { ONE_ATOM, type Tiling, canTile } from '../../analysis/atoms/tiling.ts';
import { entryNamed } from '../../atoms/catalogue/family.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import type { Entry } from '../../atoms/catalogue/spelled.ts';
import { whyNotProbed } from '../../protocol/probing.ts';
import type { Settings, View } from './settings.ts';

export interface Pairs {
  readonly pairing: Pairing;
  readonly forms: readonly { readonly op: CopyOperation; readonly verdict: Verdict }[];
  readonly chosen: Pairs['forms'][number];
}

/** What the settings come to, for one atom. */
export interface Shown {
  readonly view: View;
  /** Whether the view has the controls for a tiling. */
  readonly isTiled: boolean;
  readonly tiling: Tiling;
  readonly sheet?: Sheet;
  readonly pairs?: Pairs;
  readonly pinned?: Entry;
  /** Why the tiling cannot be drawn. */
  readonly refusal?: string;
  readonly cpp?: Source;
  readonly python?: Source;
}

export function entryOf(name: string | undefined): Entry | undefined {
  return name === undefined ? undefined : unlessRefused(() => entryNamed(name));
}

export function viewsOf(entry: Entry): { id: View; label: string }[] {
  const op = entry.kind === 'mma' ? entry : undefined;
  const operands = op ? pairableOperands(op) : [];
  const views: [View, string | false | undefined][] = [
    ['threads', entry.kind === 'smem' ? 'Offsets' : op?.ctaGroup ? 'Operands' : 'Threads'],
    ['scales-a', op?.scale && 'Scales of A'],
    ['scales-b', op?.scale && 'Scales of B'],
    ['metadata', op?.sparsity && 'Sparse metadata'],
    ['descriptor', op && describedSides(op).length > 0 && 'Descriptor'],
    ['pair', operands.length > 0 && `Pair with ${operands.length > 1 ? 'ldmatrix' : 'stmatrix'}`],
    ['compare', 'Compare'],
    ['probe', entry.kind !== 'smem' && whyNotProbed(entry) === undefined && 'On the GPU'],
  ];
  return views.flatMap(([id, label]) => (label ? { id, label } : []));
}

function pairsOf(pairing: Pairing, wanted: string | undefined): Pairs {
  const forms = matrixCopies(pairing.operand).map((op) => ({ op, verdict: verdictOf(pairing, op) }));
  const [best] = forms.filter(({ verdict }) => verdict.fits).sort((x, y) => y.op.matrices! - x.op.matrices!);
  return { pairing, forms, chosen: forms.find(({ op }) => op.name === wanted) ?? best ?? forms[0] };
}

function contentOf(
  entry: Entry,
  state: Omit<Settings, 'query' | 'shape' | 'atom'>,
  view: View,
  tiling: Tiling,
): Partial<Shown> {
  const sources = (entries: readonly Entry[]): Partial<Shown> => ({
    cpp: entries.every(hasCpp) ? cppSource(entries, tiling) : undefined,
    python: dslSource(entries, tiling),
  });
  if (view === 'compare') {
    const pinned = entryOf(state.pinned);
    return { pinned, sheet: atomSheet(entry), ...sources(pinned ? [entry, pinned] : [entry]) };
  }
  if (entry.kind !== 'mma' || view === 'probe' || view === 'descriptor')
    return { sheet: atomSheet(entry), ...sources([entry]) };
  if (view === 'threads') return { sheet: mmaSheet(entry, tiling), ...sources([entry]) };
  if (view !== 'pair')
    return {
      sheet: view === 'metadata' ? metadataSheet(entry) : scaleSheet(entry, view === 'scales-a' ? 'a' : 'b'),
      ...sources([entry]),
    };
  const operands = pairableOperands(entry);
  const operand = operands.includes(state.operand) ? state.operand : operands[0];
  const pairs = pairsOf({ op: entry, tiling, operand, contiguous: state.contiguous }, state.copy);
  const { op, verdict } = pairs.chosen;
  return {
    pairs,
    sheet: verdict.copy && pairingSheet(pairs.pairing, verdict.copy),
    cpp: hasCpp(entry) && hasCpp(op) ? pairingSource(pairs.pairing, op) : undefined,
    python: dslSource([entry], tiling, [pairs.pairing, op]),
  };
}

export function shownOf(entry: Entry, state: Parameters<typeof contentOf>[1]): Shown {
  const view = viewsOf(entry).some(({ id }) => id === state.view) ? state.view : 'threads';
  const isTiled = entry.kind === 'mma' && canTile(entry) && (view === 'threads' || view === 'pair');
  const tiling = isTiled ? { atoms: state.atoms, repeats: state.repeats } : ONE_ATOM;
  try {
    return { view, isTiled, tiling, ...contentOf(entry, state, view, tiling) };
  } catch (error) {
    if (!(error instanceof CuteError)) throw error;
    return { view, isTiled, tiling, refusal: error.message };
  }
}
