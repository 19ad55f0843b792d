import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { size } from '../../algebra/measure.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import type { Span } from '../../machine/span.ts';
import type { Access, CallPath, Launch, Move, Routine, Slot, Trace } from '../../machine/trace.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { type Place, type Places, variable } from './places.ts';

// The places in the source that move data and say from where to where: copies and MMAs, of CuTe, PTX or wmma.

/** One side of a step. */
export interface End {
  readonly place: Place;
  readonly accesses: readonly Access[];
  /** The instruction, where it leaves no access. */
  readonly instruction?: string;
  /** The `Binding.id` of the partition through which it is used. */
  readonly binding?: number;
}

export interface Site {
  readonly span: Span;
  readonly path: CallPath;
}

export interface Step extends Site {
  readonly time: number;
  readonly from: readonly End[];
  readonly to: readonly End[];
  readonly mma?: { readonly name: string; readonly shape: string };
  /** Set if it stores a result whose variables are not known. */
  readonly isComputed?: boolean;
  readonly isTransposed?: boolean;
}

export function accessPlace(places: Places, { pointer, instructions: [first] }: Access): Place {
  return places.at(pointer, first?.tensor, laneOf(first?.at ?? pointer.at, first?.mask.first ?? 0));
}

/** The shared side of a cp.async is its write. */
export function isRead({ op, pointer }: Access): boolean {
  return op === 'ld' || op === 'ldmatrix' || (op === 'cp.async' && pointer.buffer.space === 'global');
}

function mmaOf(op: MmaOperation | undefined): Step['mma'] {
  if (!op || valueOf(size(op.a)) === 1) return { name: 'fma', shape: '' };
  const [m, n, k] = op.shape;
  const name = /^(wgmma|tcgen05\.mma|mma)/.exec(op.ptx)?.[0] ?? 'mma';
  return { name: `${name} m${m}n${n}k${k}`, shape: `${op.elements.a.name} → ${op.types.d.name}` };
}

export function recordedSteps(trace: Trace, launch: Launch, places: Places): Step[] {
  const isOwn = ({ path }: Site): boolean => path.launch === launch;
  const accessesAt = ({ span, path }: Site, buffer: Slot['home'], reads: boolean): Access[] =>
    (path.accesses.get(span) ?? []).filter((access) => access.pointer.buffer === buffer && isRead(access) === reads);

  function ofRoutine(routine: Routine): Step {
    const { kind, operands, atom, span, path, time } = routine;
    const op = atom?.op;
    const rows = trace.asyncAccesses.filter((row) => row.span === span && row.path === path);
    const special = op?.kind === 'copy' && /^(tma|tcgen05)/.test(op.instruction) ? op.instruction : undefined;
    const end = (tensor: Tensor, reads: boolean, instruction?: string): End[] => {
      const { iterator } = tensor;
      const binding = places.bindingOf(tensor);
      if (iterator instanceof Pointer)
        return [
          {
            place: places.at(iterator, tensor),
            accesses: accessesAt(routine, iterator.buffer, reads),
            instruction,
            binding,
          },
        ];
      const far = rows.find(({ pointer }) => pointer.buffer.space === 'global')?.pointer;
      return far ? [{ place: places.behindTensorMap(far, tensor), accesses: [], instruction }] : [];
    };
    if (kind === 'copy') {
      const from = end(operands[0], true, special?.replace(/^tma.*/, 'TMA'));
      return {
        span,
        path,
        time,
        from,
        to: end(operands[1], false),
        isTransposed: op?.kind === 'copy' && op.transposed,
      };
    }
    const from = operands.slice(0, 2).flatMap((tensor) => {
      return end(
        tensor,
        true,
        tensor.iterator instanceof Pointer && tensor.iterator.descriptor ? 'descriptor' : undefined,
      );
    });
    return { span, path, time, from, to: end(operands[2], false), mma: mmaOf(op?.kind === 'mma' ? op : undefined) };
  }

  /** Single variables that one instruction fills are one place from then on. */
  const groups = new Map<string, Place>();
  function ends(site: Site, slots: readonly Slot[], reads: boolean, instruction?: string): End[] {
    const names = [...new Set(slots.flatMap(({ home, name }) => (home instanceof Buffer ? [] : name)))];
    const group = variable(names.length > 2 ? `${names[0]} … ${names.at(-1)}` : names.join(', '));
    if (!reads) for (const name of names) groups.set(name, groups.get(name) ?? group);
    const found = new Map<string, End>();
    for (const slot of slots) {
      const accesses = accessesAt(site, slot.home, reads);
      const grouped = slot.home instanceof Buffer ? undefined : (groups.get(slot.name) ?? group);
      const place = grouped ?? (accesses.length > 0 ? accessPlace(places, accesses[0]) : places.of(slot));
      found.set(place.key, { place, accesses, instruction });
    }
    return [...found.values()];
  }

  function ofMove(move: Move): Step[] {
    const { span, path, op, label, transposed, start } = move;
    const [{ from = [], to = [] } = {}] = move.transfers();
    const mma = op === 'mma' ? { name: label ?? 'mma', shape: '' } : undefined;
    const results = ends(move, to, false);
    const operands = from.filter(({ home }) => !mma || !to.some((result) => result.home === home));
    return [
      { span, path, time: start + 0.5, from: ends(move, operands, true), to: results, mma, isTransposed: transposed },
    ];
  }

  const seen = new Map<CallPath, Set<Span>>();
  const isNew = (site: Site): boolean => {
    const spans = seen.get(site.path) ?? new Set();
    return isOwn(site) && !spans.has(site.span) && seen.set(site.path, spans.add(site.span)).size > 0;
  };
  // One asm statement may hold several instructions.
  const firstRounds = new Map<CallPath, Map<Span, Move>>();
  const isFirstVisit = (move: Move): boolean => {
    const firsts = firstRounds.get(move.path) ?? new Map<Span, Move>();
    firstRounds.set(move.path, firsts);
    if (isNew(move)) firsts.set(move.span, move);
    const first = firsts.get(move.span);
    return first !== undefined && first.round === move.round;
  };
  return [
    ...trace.routines.filter(isNew).map(ofRoutine),
    ...trace.flows.filter(isNew).map((flow): Step => {
      const { span, path, time, label, isMma } = flow;
      const from = ends(flow, flow.from, true, isMma ? undefined : label);
      return {
        span,
        path,
        time,
        from,
        to: ends(flow, flow.to, false),
        mma: isMma ? { name: label, shape: '' } : undefined,
      };
    }),
    ...trace.moves.filter(isFirstVisit).flatMap(ofMove),
  ];
}
