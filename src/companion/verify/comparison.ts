import { laneOf } from '../../algebra/lanes.ts';
import { printed } from '../../machine/printed.ts';
import type { Binding } from '../../machine/report.ts';
import { type BindingRecord, isAfterSkip } from '../../machine/trace.ts';
import { asValue } from '../../machine/type.ts';
import type { PrintedValue, VerifiedValue } from '../../protocol/replies.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { Counter, Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { Tensor } from '../../tensor/tensor.ts';
import type { Program } from '../program/program.ts';
import { MOST_RECORDS, type Printout } from './prelude.ts';

/** A named value as cutescope has it. */
export interface Claim {
  readonly binding: Binding;
  /** What `cute::print` must give. Absent for an unknown value, and empty for a pointer. */
  readonly text?: string;
  readonly memory?: { readonly buffer: Buffer; readonly byte: number; readonly elementBytes: number };
  /** Whether the real program must print it before any other value of its declaration. */
  readonly isFirst: boolean;
}

function claimOf(binding: Binding, { samples: [sample] }: BindingRecord, thread: number): Claim | undefined {
  const lane = sample.mask.lanes === 1 ? 0 : thread;
  if (!sample.mask.on[lane] || binding.role === 'print') return undefined;
  const isFirst = !isAfterSkip(sample.round);
  if (binding.kind === 'unknown') return { binding, isFirst };
  const value = asValue(sample.value);
  const isNumber = binding.kind === 'integer' || binding.kind === 'tuple';
  const own = value instanceof Scalar ? value.exact(lane).toString() : printed(value, lane);
  // A tensor of coordinates has no address. Its first coordinate is printed with its layout.
  const isCoordinates = value instanceof Tensor && value.iterator instanceof Counter && !value.iterator.type;
  const text =
    (isCoordinates ? own : binding.layout) ??
    (binding.kind === 'pointer' ? '' : isNumber && !own.includes('?') ? own : undefined);
  const pointer = value instanceof Tensor ? value.iterator : value;
  const hasAddress = pointer instanceof Pointer && binding.offset !== undefined && pointer.type.bits >= 8;
  const memory = hasAddress
    ? { buffer: pointer.buffer, byte: laneOf(pointer.at, lane) / 8, elementBytes: pointer.type.bits / 8 }
    : undefined;
  return text === undefined || (text === '' && !memory) ? undefined : { binding, text, memory, isFirst };
}

/** The layouts, tensors, atoms, integers and pointers that the chosen thread has, in the order in which they were made. */
export function claimsOf({ inspection, thread }: Program): Claim[] {
  const { bindings } = inspection.outcome.trace;
  return inspection.report(thread).bindings.flatMap((binding) => claimOf(binding, bindings[binding.id], thread) ?? []);
}

/** Where the real program's values of a claim's declaration are, or why there are none. */
export type Evidence =
  | {
      /** Claims with one key share these printouts. */
      readonly key: string;
      readonly printouts: readonly Printout[];
      readonly isOrdered: boolean;
    }
  | string;

/**
 * Each declaration prints its values in order, and the claims for it must be among them in the same order.
 * An input's buffer has a known start. Of any other, the first value seen tells it, and the later ones are measured from there.
 */
export function compare(
  claims: readonly Claim[],
  evidenceFor: (claim: Claim) => Evidence,
  inputStarts: ReadonlyMap<string, bigint | undefined>,
  whyUnprinted: string,
): VerifiedValue[] {
  const starts = new Map<Buffer, bigint>();
  const cursors = new Map<string, number>();
  const found = claims.map(evidenceFor);
  const sharers = new Map<string, number>();
  for (const evidence of found)
    if (typeof evidence !== 'string') sharers.set(evidence.key, (sharers.get(evidence.key) ?? 0) + 1);

  function realValue({ memory, binding }: Claim, { text, address, owns }: Printout): PrintedValue {
    const start = memory && !owns ? (starts.get(memory.buffer) ?? inputStarts.get(memory.buffer.name)) : undefined;
    if (!memory || start === undefined || address === undefined) return { text };
    return { text, offset: (binding.offset ?? 0) + (Number(address - start) - memory.byte) / memory.elementBytes };
  }

  return claims.flatMap((claim, i): VerifiedValue[] => {
    const { binding, text, memory } = claim;
    const { name, file, line, scope, kind } = binding;
    const ours = text === undefined ? undefined : { text, offset: binding.offset };
    const row = { name, file, line, scope, ours };
    const unchecked = (note: string, real?: PrintedValue): VerifiedValue[] =>
      real || (ours && kind !== 'pointer') ? [{ ...row, agreement: 'unchecked', real, note }] : [];
    const evidence = found[i];
    if (typeof evidence === 'string') return kind === 'integer' ? [] : unchecked(evidence);
    const { key, printouts, isOrdered } = evidence;
    const from = isOrdered ? (cursors.get(key) ?? 0) : 0;
    const next = printouts.at(from);
    if (!next)
      return unchecked(
        printouts.length >= MOST_RECORDS
          ? `only the first ${MOST_RECORDS} values of a declaration are printed`
          : isOrdered
            ? whyUnprinted
            : 'members are printed on the host, and only device code uses this class',
      );
    if (!ours || ours.text.includes('?')) {
      const isWorthShowing = sharers.get(key) === 1 && /[(:_]/.test(next.text);
      return unchecked(
        `cutescope does not know ${ours ? 'all of it' : `it: ${binding.text}`}`,
        isWorthShowing ? { text: next.text } : undefined,
      );
    }
    const mustBeNext = isOrdered && claim.isFirst && sharers.get(key) === 1;
    const agrees = (printout: Printout): boolean => {
      const real = realValue(claim, printout);
      return real.text === ours.text && (real.offset === undefined || real.offset === ours.offset);
    };
    const at = printouts.findIndex((printout, j) => j >= from && (j === from || !mustBeNext) && agrees(printout));
    if (at < 0) {
      if (!mustBeNext && printouts.length >= MOST_RECORDS)
        return unchecked(`it is not among the first ${MOST_RECORDS} values of its declaration`);
      if (next.text === '' && text !== '') return kind === 'integer' ? [] : unchecked('CuTe does not print this type');
      return [{ ...row, agreement: 'different', real: realValue(claim, next) }];
    }
    cursors.set(key, at + 1);
    const { address } = printouts[at];
    const real = realValue(claim, printouts[at]);
    if (memory && address !== undefined && real.offset === undefined)
      starts.set(memory.buffer, address - BigInt(memory.byte));
    if (real.offset !== undefined) return [{ ...row, agreement: 'equal', real }];
    const note = ours.offset ? 'its offset was not checked: no earlier value shows where its buffer starts' : undefined;
    return kind === 'pointer' ? [] : [{ ...row, ours: { text: ours.text }, agreement: 'equal', real, note }];
  });
}
