import { count } from '../../algebra/format.ts';
import type { Trace } from '../../machine/trace.ts';
import { growthInBytes, whyNotEquivalent } from './check.ts';
import { type Tally, predict, tally } from './costs.ts';
import type { Candidate, Edit } from './fix.ts';
import { type Remap, swizzleType } from './remap.ts';
import type { Found } from './search.ts';
import { keyOf } from './source.ts';
import type { Program, Subject } from './subject.ts';

/** Runs an edited text as the original was run. */
export type Rerun = (edits: readonly Edit[]) => Trace;

export interface Scored {
  readonly candidate: Candidate;
  readonly excess: number;
}

function range(from: number, bits: number): string {
  return bits === 1 ? `bit ${from}` : `bits ${from} to ${from + bits - 1}`;
}

function wording(remap: Remap, subject: Subject, extraBytes: number): Pick<Candidate, 'title' | 'description'> {
  if (remap.kind === 'padding') {
    const pad = count(remap.pad, 'element');
    return {
      title: `Pad each row of ${remap.pitch} by ${pad}`,
      description: `Leaves ${pad} unused after every ${remap.pitch}, with no swizzle. It costs ${extraBytes} more bytes of shared memory.`,
    };
  }
  if (remap.kind === 'xor') {
    return {
      title: 'A general XOR map',
      description:
        'XORs higher bits of the offset into lower ones, in a way that no single Swizzle does. It acts on elements, not bytes, and needs no more memory.',
    };
  }
  const { bits, base, shift } = remap.swizzle;
  if (bits === 0)
    return { title: 'Remove the swizzle', description: 'Leaves the elements where the plain layout puts them.' };
  const action = `XORs ${range(base + shift, bits)} of the ${subject.search.hardwareOnly ? 'address' : 'offset'} into ${range(base, bits)}.`;
  const unit = subject.search.hardwareOnly
    ? `It acts on bytes, not elements: this is the hardware's ${16 << bits}-byte mode.`
    : `It acts on elements, not bytes, keeps runs of ${2 ** base} whole, and needs no more memory.`;
  return { title: swizzleType(remap.swizzle), description: `${action} ${unit}` };
}

/** A macro may use its argument twice, and several tensors may share one expression. */
function distinct(edits: readonly Edit[]): Edit[] {
  return [...new Map(edits.map((edit) => [`${keyOf(edit.span)} ${edit.text}`, edit])).values()];
}

interface Trial extends Tally {
  readonly edits: readonly Edit[];
  readonly extraBytes: number;
}

/** The costs with these edits, or why they may not be offered. */
function attempt(program: Program, subject: Subject, edits: readonly Edit[], rerun: Rerun): Trial | string {
  const { source, trace } = program;
  const foreign = edits.find(({ span }) => span.file !== source.file);
  if (foreign) return `it needs a change in another file (${source.placeOf(foreign.span)})`;
  let now: Trace;
  try {
    now = rerun(edits);
  } catch (error) {
    if (error instanceof RangeError) return error.message;
    throw error;
  }
  const why = whyNotEquivalent(program, now);
  if (why) return why;
  const total = ({ accesses }: Trace): number =>
    tally(accesses.filter(({ pointer }) => pointer.buffer.space === 'shared')).excess;
  if (total(now) >= total(trace)) return 'the edit would not lower the number of wavefronts of the whole kernel';
  return { ...tally(subject.members.map(({ id }) => now.accesses[id])), edits, extraBytes: growthInBytes(trace, now) };
}

/** The layout with the first of its edits that passes the check, or else with why the first one does not. */
export function candidateOf(program: Program, subject: Subject, found: Found, rerun: Rerun): Scored {
  const { remap } = found;
  const tried = new Set<string>();
  let trial: Trial | undefined;
  let whyNoEdit: string | undefined;
  for (const plan of subject.plans(remap)) {
    if (trial || tried.has(JSON.stringify(plan))) continue;
    tried.add(JSON.stringify(plan));
    const result = typeof plan === 'string' ? plan : attempt(program, subject, distinct(plan), rerun);
    if (typeof result === 'string') whyNoEdit ??= result;
    else trial = result;
  }
  const { worst, excess } = trial ?? predict(subject, remap);
  const extraBytes = trial?.extraBytes ?? found.extraBytes;
  const candidate: Candidate = {
    kind: remap.kind,
    ...wording(remap, subject, extraBytes),
    layout: subject.layoutUnder(remap),
    extraBytes,
    perfect: excess === 0 && subject.members.every(({ access }) => access.unknown === undefined),
    after: worst,
    ...(trial ? { edits: trial.edits } : { whyNoEdit }),
  };
  return { candidate, excess };
}
