import { count } from '../../algebra/format.ts';
import { laneOf } from '../../algebra/lanes.ts';
import type { Launch } from '../../machine/trace.ts';
import { type Count, excessOf, predict } from './costs.ts';
import { byFile } from './edits.ts';
import type { Candidate, Edit } from './fix.ts';
import { type Remap, swizzleType } from './remap.ts';
import type { Found } from './search.ts';
import type { Member, Program, Proposal, Subject } from './subject.ts';
import { type Passed, type Trial, distinct } from './trials.ts';

/** A search that asks for each edit to be run, so that the runs of many searches can be made as one. */
export type Searching<T> = Generator<Trial, T, Passed | string>;

export interface Scored {
  readonly candidate: Candidate;
  readonly excess: number;
  readonly trial?: Trial;
}

/** Why an edit may not change these files. */
export type WhyLocked = (files: readonly string[]) => string | undefined;

function range(from: number, bits: number): string {
  return bits === 1 ? `bit ${from}` : `bits ${from} to ${from + bits - 1}`;
}

function wording(
  remap: Remap,
  subject: Subject,
  extraBytes: number,
  isPython: boolean,
): Pick<Candidate, 'title' | 'description'> {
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
    : `It acts on elements, not bytes, ${base > 0 ? `keeps runs of ${2 ** base} whole, ` : ''}and needs no more memory.`;
  return {
    title: isPython ? `make_swizzle(${bits}, ${base}, ${shift})` : swizzleType(remap.swizzle),
    description: `${action} ${unit}`,
  };
}

export function proposalOf({ costs, python }: Program, subject: Subject, { remap, extraBytes }: Found): Proposal {
  return {
    moves: 'elements',
    plans: () => subject.plans(remap),
    predict: (member) => predict(costs, subject, member, remap),
    extraBytes,
    describe: (bytes) => ({
      kind: remap.kind,
      ...wording(remap, subject, bytes, python !== undefined),
      layout: subject.layoutUnder(remap),
      ...(remap.kind === 'swizzle' && {
        swizzle: { bits: remap.swizzle.bits, base: remap.swizzle.base, shift: remap.swizzle.shift },
      }),
    }),
  };
}

/** An access whose addresses are not known may be to any element, and could not be checked. */
function whyUnknown({ source, trace }: Program, { members }: Subject): string | undefined {
  const buffers = new Set(members.map(({ access }) => access.pointer.buffer));
  const regions = new Set(members.map(({ access }) => access.pointer.region?.name));
  const isOurs = ({ pointer }: { pointer?: Partial<Member['access']['pointer']> }): boolean =>
    pointer?.buffer !== undefined &&
    buffers.has(pointer.buffer) &&
    (!pointer.region || regions.has(undefined) || regions.has(pointer.region.name));
  const lost = trace.accesses.find((access) => access.unknown && isOurs(access)) ?? trace.gaps.find(isOurs);
  return (
    lost && `the addresses on ${source.placeOf(lost.span)} are not known, so no edit of this memory could be checked`
  );
}

/** Whether the edit sends addresses through a function of its own. */
export function hasIndexFunction(edits: readonly Edit[]): boolean {
  return edits.some(({ text }) => text.includes('(unsigned i)'));
}

/**
 * An unrolled loop reaches a plain array from one register, with constant offsets. Behind an index function nvcc keeps
 * a register for each instruction's address: 64 such loads took a GEMM from 96 registers to 242, and made it slower.
 */
const MOST_ADDRESSES = 32;

function whyNoGain(
  { costs, source }: Program,
  members: readonly Member[],
  after: readonly Count[],
  edits: readonly Edit[],
): string | undefined {
  if (excessOf(after) >= costs.excess(members)) return 'the edit would not lower the number of wavefronts';
  const savedIn = new Map<Launch | undefined, number>();
  for (const [i, { access }] of members.entries()) {
    const { launch } = access.path;
    savedIn.set(launch, (savedIn.get(launch) ?? 0) + costs.of(access).total.wavefronts - after[i].total.wavefronts);
  }
  for (const { access } of hasIndexFunction(edits) ? members : []) {
    const { instructions } = costs.compiled(access);
    const addresses = new Set(instructions.map(({ at, mask }) => laneOf(at, mask.first))).size;
    const { worst, total } = costs.of(access);
    // What all the array's accesses save, for each time that a warp makes this one.
    const saved = ((savedIn.get(access.path.launch) ?? 0) * worst.ideal) / total.ideal;
    if (addresses > MOST_ADDRESSES && addresses < instructions.length && saved < 2)
      return `an index function would take a register for each of the ${addresses} addresses on ${source.placeOf(access.span)}, which costs more than the conflict`;
  }
  return undefined;
}

/** The proposal with the first of its edits that passes the checks, or else with why the first one that could be written does not. */
export function* candidateOf(
  program: Program,
  subject: Subject,
  proposal: Proposal,
  whyLocked: WhyLocked,
): Searching<Scored> {
  const { members } = subject;
  const locked = (edits: readonly Edit[]): string | undefined => whyLocked([...byFile(edits).keys()]);
  const scored = (counts: readonly Count[], extraBytes: number, more: Partial<Candidate>): Scored => {
    const excess = excessOf(counts);
    const perfect = excess === 0 && members.every(({ access }) => !access.unknown);
    return {
      candidate: {
        ...proposal.describe(extraBytes),
        extraBytes,
        perfect,
        after: counts.map(({ worst }) => worst),
        ...more,
      },
      excess,
    };
  };
  const completed = (counts: Passed['counts']): Count[] =>
    members.map((member, i) => counts[i] ?? proposal.predict(member));
  const unknown = whyUnknown(program, subject);
  const tried = new Set<string>();
  let [whyUnwritten, whyFailed] = [unknown, unknown];
  for (const plan of unknown ? [] : proposal.plans()) {
    if (tried.has(JSON.stringify(plan))) continue;
    tried.add(JSON.stringify(plan));
    if (typeof plan === 'string') {
      whyUnwritten ??= plan;
      continue;
    }
    const refused = locked(plan);
    whyFailed ??= refused;
    if (refused) continue;
    const [{ moves, apart, isFirstStep }, edits] = [proposal, distinct(plan)];
    const trial: Trial = {
      edits,
      members,
      moves,
      apart,
      isFirstStep,
      whyNoGain: (counts) => whyNoGain(program, members, completed(counts), edits),
    };
    const result = yield trial;
    if (typeof result !== 'string') {
      const { counts, extraBytes, occupancy, confirmation } = result;
      return {
        ...scored(completed(counts), extraBytes, { edits, confirmation, ...(occupancy && { occupancy }) }),
        trial,
      };
    }
    whyFailed ??= result;
  }
  return scored(members.map(proposal.predict), proposal.extraBytes, { whyNoEdit: whyFailed ?? whyUnwritten });
}
