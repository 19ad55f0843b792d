import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { size } from '../../algebra/measure.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { shapeName } from '../../atoms/catalogue/ptx-mma.ts';
import { tmaOf } from '../../atoms/tma-operation.ts';
import type { TensorMap } from '../../atoms/tma-tensor-map.ts';
import { boxBytes } from '../../machine/instructions/tma.ts';
import type { Span } from '../../machine/span.ts';
import type { Access, CallPath, Flow, Launch, Move, Routine, Slot, Trace } from '../../machine/trace.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { bytesText } from './map.ts';
import { type Place, type Places, UNNAMED, variable } from './places.ts';
import { isInLibrary } from './variables.ts';

// The places in the source that move data and say from where to where: copies and MMAs, of CuTe, PTX or wmma.

/** One side of a step. */
export interface End {
  readonly place: Place;
  readonly accesses: readonly Access[];
  /** The instruction, where it leaves no access. */
  readonly instruction?: string;
  /** The `Binding.id` of the partition through which it is used. */
  readonly binding?: number;
  readonly tensorMap?: TensorMap;
  /** Which operand of an MMA it is. */
  readonly operand?: { readonly op: MmaOperation; readonly side: 'a' | 'b' | 'c' };
}

export interface Site {
  readonly span: Span;
  readonly path: CallPath;
}

export interface Step extends Site {
  readonly time: number;
  readonly from: readonly End[];
  readonly to: readonly End[];
  readonly mma?: { readonly name: string; readonly shape: string; readonly atom?: string };
  /** Set if it stores a result whose variables are not known. */
  readonly isComputed?: boolean;
  readonly isTransposed?: boolean;
  /** The later calls that lead to the same instruction, between the same arrays. */
  readonly repeats?: readonly Site[];
}

export function accessPlace(places: Places, { pointer, start, instructions: [first] }: Access): Place {
  return places.at(pointer, first?.tensor, laneOf(first?.at ?? pointer.at, first?.mask.first ?? 0), start);
}

/** The shared side of a cp.async is its write. */
export function isRead({ op, pointer }: Access): boolean {
  return op === 'ld' || op === 'ldmatrix' || (op === 'cp.async' && pointer.buffer.space === 'global');
}

/** `label` is the instruction's name, where the program has not gone through CuTe. */
function multiplying(step: Step, op: MmaOperation | undefined, label?: string): Step {
  if (!op || valueOf(size(op.a)) === 1) return { ...step, mma: { name: label ?? 'fma', shape: '' } };
  const opcode = /^(wgmma|wmma|tcgen05\.mma|mma)/.exec(label ?? op.ptx)?.[0] ?? 'mma';
  const shape = `${op.elements.a.name} → ${op.types.d.name}`;
  const isListed = opcode !== 'wmma' && !op.own;
  const as = (end: End, side: 'a' | 'b' | 'c'): End => ({ ...end, operand: { op, side } });
  return {
    ...step,
    from: step.from.length === 2 ? step.from.map((end, i) => as(end, i === 0 ? 'a' : 'b')) : step.from,
    to: step.to.map((end) => as(end, 'c')),
    mma: { name: `${opcode} ${shapeName(op.shape)}`, shape, atom: isListed ? op.name : undefined },
  };
}

function withBox(label: string, map: TensorMap | undefined): string {
  return map && boxBytes(map) > 0 ? `${label} ${bytesText(boxBytes(map))}` : label;
}

/** What an MMA reads, but for the sums that it adds to. */
function factors(from: readonly Slot[], to: readonly Slot[]): Slot[] {
  return from.filter(({ home }) => !to.some((result) => result.home === home));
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
    const tensorMap = op?.kind === 'copy' ? tmaOf({ op })?.descriptor?.map : undefined;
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
      return far ? [{ place: places.behindTensorMap(far, tensor), accesses: [], instruction, tensorMap }] : [];
    };
    if (kind === 'copy') {
      const from = end(operands[0], true, special === 'tma' ? withBox('TMA', tensorMap) : special);
      // A value that is stored as it is computed, or a constant, lies in registers that have no name.
      const isComputed = from.length === 1 && from[0].place.name === UNNAMED && !isInLibrary(routine);
      return {
        span,
        path,
        time,
        from: isComputed ? [] : from,
        isComputed,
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
    return multiplying({ span, path, time, from, to: end(operands[2], false) }, op?.kind === 'mma' ? op : undefined);
  }

  /** Single variables that one instruction fills are one place from then on. */
  const groups = new Map<string, Place>();
  function ends(site: Site, slots: readonly Slot[], reads: boolean, instruction?: string): End[] {
    const names = [...new Set(slots.flatMap(({ home, name }) => (home instanceof Buffer ? [] : name)))];
    const label = names.length > 2 ? `${names[0]} … ${names.at(-1)}` : names.join(', ');
    const group = { ...variable(label), members: names };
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

  function ofMove(move: Move): Step {
    const { span, path, op, label = 'mma', operation, transposed, start } = move;
    const [{ from = [], to = [] } = {}] = move.transfers();
    const operands = ends(move, op === 'mma' ? factors(from, to) : from, true);
    // The variables of a library's wrapper are the same for every array that it loads from.
    const apart = (end: End): End =>
      end.place.members && isInLibrary(move) && operands.length === 1
        ? { ...end, place: { ...variable(UNNAMED), key: `registers of ${operands[0].place.key}` } }
        : end;
    const results = ends(move, to, false).map(apart);
    const step = { span, path, time: start + 0.5, from: operands, to: results, isTransposed: transposed };
    return op === 'mma' ? multiplying(step, operation, label) : step;
  }

  function ofFlow(flow: Flow): Step {
    const { span, path, time, label, isMma, operation, tensorMap, mapName } = flow;
    if (isMma) {
      const from = ends(flow, factors(flow.from, flow.to), true).map((end) =>
        end.place.space === 'shared' ? { ...end, instruction: 'descriptor' } : end,
      );
      return multiplying({ span, path, time, from, to: ends(flow, flow.to, false) }, operation, label);
    }
    const instruction = withBox(label, tensorMap);
    if (mapName === undefined)
      return { span, path, time, from: ends(flow, flow.from, true, instruction), to: ends(flow, flow.to, false) };
    const isShared = ({ home }: Slot): boolean => home instanceof Buffer && home.space === 'shared';
    const swizzle = tensorMap?.swizzle?.bits ? String(tensorMap.swizzle) : undefined;
    const near = [...flow.from, ...flow.to]
      .filter(isShared)
      .map((slot): End => ({ place: { ...places.of(slot), swizzle }, accesses: [], tensorMap }));
    const far = [{ place: places.ofTensorMap(mapName, tensorMap), accesses: [], instruction, tensorMap }];
    return { span, path, time, ...(flow.from.some(isShared) ? { from: near, to: far } : { from: far, to: near }) };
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
    ...trace.flows.filter(isNew).map(ofFlow),
    ...trace.moves.filter(isFirstVisit).map(ofMove),
  ];
}
