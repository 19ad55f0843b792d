import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { type Access, isAfterSkip, ofFirstRun } from '../../machine/trace.ts';
import { type Target, genericVectorType, isKnownAtRoot, requireWhole } from './array-edits.ts';
import { Bounds } from './bounds.ts';
import { requireEditable } from './callers.ts';
import { predict, tilesOf } from './costs.ts';
import { replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { requireAllRead } from './hidden.ts';
import { statementAfter } from './insertions.ts';
import { type Interval, exactly } from './interval.ts';
import { type PadConstant, padConstantOf } from './pad-constant.ts';
import { type Area, rangeOf } from './parts.ts';
import { type Rows, pitchesOf, rowsOf, spellingOf } from './pitch.ts';
import type { Sink } from './pointer.ts';
import type { Padding } from './remap.ts';
import { requireUnmeasured } from './room.ts';
import { type Found, type Row, searchLayouts } from './search.ts';
import { isLiteral, isTyped, requireAllInstances, summand } from './sizes.ts';
import { type Member, type Program, type Proposal, type Subject, refuse, unlessRefused } from './subject.ts';
import { forEachUnit, hasOnlyBlockBarriers, reads, timelines, writes } from './timeline.ts';
import { elementTypeOf } from './type-size.ts';

/** An array with a conflict, as each kind of rows that it can be taken for. */
export interface Pitched {
  readonly target: Target;
  readonly rows: Rows;
  /** The accesses that go by the pitch. */
  readonly members: readonly Member[];
}

const isAt = ({ span }: Access, sinks: readonly Sink[]): boolean =>
  sinks.some(({ node }) => encloses(span, node.span) || encloses(node.span, span));

/** Memory may hold something else at another time, as a GEMM's tile of C. Then all of it must have run, and no data pass between the two. */
function membersOf({ source }: Program, all: readonly Member[], { own, others }: Rows): readonly Member[] {
  if (others.length === 0) return all;
  const accesses = ofFirstRun(all.map(({ access }) => access));
  const mixed = ({ span }: { span: Span }, what: string): never =>
    refuse(`the memory is also used with other rows, and ${source.placeOf(span)} ${what}`);
  const isOwn = new Map(accesses.map((access) => [access, isAt(access, own)]));
  for (const access of accesses) if (isOwn.get(access) === isAt(access, others)) mixed(access, 'may go by either');
  for (const sink of [...own, ...others])
    if (!accesses.some((access) => isAt(access, [sink]))) mixed(sink.node, 'is not reached by this run');
  for (const { events, unit } of timelines(accesses).values()) {
    const written = new Set<number>();
    // The stores of rounds that were skipped lie between those of the rounds that ran.
    let skipped: Interval[] = [];
    for (const [i, event] of events.entries()) {
      const [{ access, instruction }, previous] = [event, events[i - 1]];
      if (previous && isOwn.get(previous.access) !== isOwn.get(access)) {
        if (previous.instruction.interval === instruction.interval || !hasOnlyBlockBarriers(source))
          mixed(access, 'may not wait for that');
        written.clear();
        skipped = [];
      }
      // Past the rounds that were skipped, a loop may have ended already.
      if (instruction.uncertain && isAfterSkip(instruction.round)) continue;
      forEachUnit(event, unit, (index) => {
        const bit = index * unit;
        if (reads(access) && !written.has(index) && !skipped.some(([low, high]) => low <= bit && bit < high))
          mixed(access, 'may read what that left');
        if (writes(access)) written.add(index);
      });
      if (writes(access) && isAfterSkip(instruction.round)) skipped.push(rangeOf(access));
    }
  }
  return all.filter(({ access }) => isAt(access, own));
}

export function pitchedOf(target: Target, area: Area, all: readonly Member[]): Pitched[] {
  return pitchesOf(target).flatMap((pitch) => {
    const found = unlessRefused(() => {
      const rows = rowsOf(target, area, pitch);
      return { target, rows, members: membersOf(target.program, all, rows) };
    });
    return typeof found === 'string' ? [] : found;
  });
}

function widened({ source }: Program, node: Expr, pad: number): Edit {
  if (!source.isAlone(node)) refuse(`the length of a row on ${source.placeOf(node.span)} comes from a macro`);
  if (isTyped(source, node) && node.kind === 'integer') return replace(node.span, `${Number(node.value) + pad}`);
  const span = source.balanced(node.span);
  const sum = `${summand(source, { ...node, span })} + ${pad}`;
  const isSum = node.kind === 'binary' && node.op === '+' && source.tokensIn(span).length > 1;
  const isEnclosed =
    isSum &&
    source
      .around(span)
      .map((token) => token?.text)
      .join('') === '()';
  return replace(span, source.parentOf(node)?.kind === 'binary' && !isEnclosed ? `(${sum})` : sum);
}

/** Writes `pitch + pad` wherever the array's addresses have the pitch. */
function strideEdits({ target, rows }: Pitched, pad: number): Edit[] {
  const { program, array, rooms } = target;
  const { names, source } = program;
  for (const carrier of rows.carriers) {
    const variable = names.of(carrier) ?? refuse('its index cannot be followed');
    const other = variable.uses.find((use) => !rows.carriers.has(use));
    requireAllRead(program, variable);
    if (other) refuse(`${source.placeOf(other.span)} uses \`${variable.name}\` for something else`);
  }
  const { file } = array.holders[0].declaration.span;
  for (const mention of rows.mentions) requireEditable(program, mention, file);
  requireUnmeasured(program, array);
  const isNumber = isLiteral(program, rows.node);
  if (!rows.isSized && !isNumber && !isKnownAtRoot(target, rows.node)) refuse('its size cannot name its rows');
  const isGlobal = [...names.ingredientsOf(rows.node)].every((node) => !names.of(node)?.scope);
  const pitch = isNumber ? exactly(new Bounds(program, undefined).of(rows.node)) : source.operand(rows.node);
  return [
    ...[...rows.mentions].map((node) => widened(program, node, pad)),
    ...rooms[0].padRows(rows.isSized, pitch, pad, isGlobal),
  ];
}

/** Where the element type may be another, a vector may be more elements long. Rows must move by whole ones all the same. */
function alignmentGuard(target: Target, pad: number): Edit[] {
  const { program, array } = target;
  const generic = genericVectorType(target);
  if (!generic || pad % 16 === 0) return [];
  const { name, type, variable } = array.holders[0].declaration;
  if (!type || !variable || (pad * array.element.bits) % 128 !== 0)
    refuse(`its vectors may be more elements long for another \`${generic}\``);
  requireAllInstances(program, elementTypeOf(type), `the alignment of the rows of \`${name}\``);
  const condition = `${Math.abs(pad)} * sizeof(${generic}) % 16 == 0`;
  return [
    statementAfter(program.source, variable, `static_assert(${condition}, "the rows of ${name} must stay aligned");`),
  ];
}

/**
 * Padding that leaves rows off 16 bytes keeps the compiler from making vectors, and the search counts accesses as they
 * are now. So taking it away is tried too, and only the run of the edited text tells what it gains.
 */
function aligning({ pitch, step, slack = 0 }: Row, elementBits: number, excess: number): Found | undefined {
  const isAligned = (length: number): boolean => (length * elementBits) % 128 === 0;
  if (isAligned(pitch)) return undefined;
  for (let pad = -slack; pad < 0; pad += step)
    if (isAligned(pitch + pad)) return { remap: { kind: 'padding', pitch, pad }, excess, extraBytes: 0 };
  return undefined;
}

/** Changes a constant that the source already adds to its rows, or else the pitch wherever it is written. The best come first. */
export function pitchProposals(subject: Subject, own: readonly Pitched[], all: () => readonly Pitched[]): Proposal[] {
  const proposals = own.flatMap((pitched) => {
    const { target, rows, members } = pitched;
    const { program, array } = target;
    const { costs, source } = program;
    const searched = (subject.searched ?? subject.members).filter(({ id }) => members.some((each) => each.id === id));
    const length = exactly(new Bounds(program, array.element.launch).of(rows.node));

    function propose(constant?: PadConstant): { proposal: Proposal; gain: number }[] {
      const slack = Math.floor(Math.min(constant?.value ?? 0, rows.spare)) * rows.unit;
      const row = { pitch: length * rows.unit, step: rows.unit, slack };
      const search = { ...subject.search, changeable: 0, rows: [row] };
      const best = searchLayouts(tilesOf(costs, { ...subject, searched }), search).find(
        ({ remap, excess }) => remap.kind === 'padding' && excess < costs.excess(searched),
      );
      const found = best ?? aligning(row, array.element.bits, costs.excess(searched));
      if (!found) return [];
      const remap = found.remap as Padding;
      const pad = remap.pad / rows.unit;
      const plan = (): Edit[] => {
        requireWhole(target, remap.pitch | remap.pad);
        const guard = alignmentGuard(target, remap.pad);
        if (!constant) return [...strideEdits(pitched, pad), ...guard];
        const spelling = spellingOf(program, rows.node);
        const alike = all().filter(
          (each) => spellingOf(program, each.rows.node) === spelling && each.rows.spare >= -pad,
        );
        return [...constant.edits(alike, constant.value + pad), ...guard];
      };
      const title = constant
        ? `Set ${constant.name} to ${constant.value + pad}`
        : `Pad each row of ${length} to ${length + pad}`;
      const proposal: Proposal = {
        moves: 'elements',
        plans: () => [unlessRefused(plan)],
        predict: (member) =>
          members.some(({ id }) => id === member.id) ? predict(costs, subject, member, remap) : costs.of(member.access),
        apart: rows.others.length > 0 ? members : undefined,
        // The other of two tiles in the same memory is still to do, and so are the vectors of rows that were aligned.
        isFirstStep: rows.others.length > 0 || !best,
        extraBytes: Math.max(0, found.extraBytes),
        describe: (bytes) => ({
          kind: 'padding',
          title,
          description: `Makes ${isTyped(source, rows.node) ? 'the distance between rows' : `${source.textOf(source.balanced(rows.node.span)).replace(/\s+/g, ' ')}, the distance between rows,`} ${length + pad} in place of ${length}. It costs ${bytes > 0 ? `${bytes} more bytes of` : 'no more'} shared memory.${best ? '' : ' Rows then start on 16 bytes, so that the compiler can merge neighbouring accesses into vectors.'}`,
          layout: subject.layoutUnder(remap),
        }),
      };
      return [{ proposal, gain: costs.excess(searched) - found.excess }];
    }

    if (costs.excess(searched) === 0) return [];
    const constant = padConstantOf(target, rows.node);
    // Declared rows that all uses go by are padded in the declaration.
    const isPlain = array.holders[0].strides.length > 1 && rows.others.length === 0;
    return [...(constant ? propose(constant) : []), ...(isPlain ? [] : propose())];
  });
  return proposals.sort((a, b) => b.gain - a.gain).map(({ proposal }) => proposal);
}
