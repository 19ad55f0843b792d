import { count } from '../../algebra/format.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { isHarmless } from '../../machine/guess.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Access, Launch, Trace } from '../../machine/trace.ts';
import type { Excerpts } from '../access/excerpts.ts';
import { assumptionsOf, guessesOf, provisoOf } from '../access/guesses.ts';
import type { AccessSummary, AnalysedReport } from '../access/summary.ts';
import { Arithmetic } from './arithmetic.ts';
import { assignmentSteps } from './assignments.ts';
import { AS_GUESSED, edgeOf } from './edge.ts';
import { Graph, type Vertex } from './graph.ts';
import type { KernelMap, MapNode, SharedBuffer } from './map.ts';
import { Places } from './places.ts';
import { withStagesFolded } from './stages.ts';
import { Statements } from './statement.ts';
import { type Step, recordedSteps } from './steps.ts';
import { thumbnailOf } from './thumbnail.ts';

export { drawThreads } from './threads.ts';

/** A CuTe kernel's template arguments can fill a page. */
const LONGEST_TITLE = 100;

/** When each access that no step has first ran. One that only another block reaches goes after the one before it. */
function looseAccesses(trace: Trace, launch: Launch, steps: readonly Step[]): Map<Access, number> {
  const taken = new Set(steps.flatMap(({ from, to }) => [...from, ...to]).flatMap(({ accesses }) => accesses));
  const times = new Map<Access, number>();
  let time = 0;
  for (const access of trace.accesses.filter(({ path }) => path.launch === launch)) {
    const [first] = access.instructions;
    time = Math.max(time + 0.001, first?.rerun ? 0 : (first?.time ?? access.lacksFrom ?? 0));
    if (!taken.has(access)) times.set(access, time);
  }
  return times;
}

/** The bits from the start of a shared array to the end of the last element that is touched. */
function bitsTouched({ place, ends }: Vertex): number {
  let end = NaN;
  for (const { pointer, bytes, instructions } of ends.flatMap(({ accesses }) => accesses))
    for (const { at, mask } of instructions)
      for (let thread = mask.first; thread < mask.lanes; thread++) {
        const own = 8 * (pointer.buffer.address + bytes) + laneOf(at, thread);
        if (mask.on[thread] && own >= 0 && !(own <= end)) end = own;
      }
  return end - 8 * (place?.address ?? NaN);
}

function buffersOf(vertices: readonly Vertex[]): SharedBuffer[] {
  const shared = vertices.flatMap(({ place }, node) =>
    place?.address === undefined || !(place.bits > 0) ? [] : { ...place, start: place.address, node },
  );
  const buffers: { start: number; nodes: number[]; bytes: number; stages: number }[] = [];
  for (const { start, bits, stages = 1, node } of shared.sort((a, b) => a.start - b.start || a.node - b.node)) {
    const last = buffers.at(-1);
    const bytes = bits / 8;
    // One that lies within another uses that memory again.
    if (!last || (start > last.start && start + bytes > last.start + last.bytes))
      buffers.push({ start, nodes: [node], bytes, stages });
    else {
      last.nodes.push(node);
      if (bytes > last.bytes) Object.assign(last, { bytes, stages });
    }
  }
  return buffers.map(({ start, nodes, bytes, stages }, i) => {
    const room = (buffers[i + 1]?.start ?? Infinity) - start;
    return { nodes: nodes.toSorted((a, b) => a - b), stages: room < bytes ? 1 : stages, bytes: Math.min(bytes, room) };
  });
}

export function mapOf(outcome: Outcome, excerpts: Excerpts, report: AnalysedReport, index: number): KernelMap {
  const { trace } = outcome;
  const launch = trace.launches[index];
  const places = new Places(trace, launch);
  const recorded = recordedSteps(trace, launch, places);
  const statements = new Statements(excerpts, outcome.language === 'python');
  const graph = new Graph([
    ...recorded,
    ...assignmentSteps(looseAccesses(trace, launch, recorded), places, statements),
  ]);
  if (outcome.syntax) new Arithmetic(graph, places, outcome.syntax, trace, launch).follow();
  graph.joinLooseEnds(outcome.syntax !== undefined);
  const { vertices, arcs } = graph;
  const unsized = vertices.filter(({ place }) => place?.space === 'shared' && !(place.bits > 0));
  for (const vertex of unsized) vertex.place &&= { ...vertex.place, bits: bitsTouched(vertex) };
  const summaryOf = (access: Access): AccessSummary => report.accesses[trace.accesses.indexOf(access)];
  const threads = launch.blockDim.reduce((a, b) => a * b);

  const nodeOf = (vertex: Vertex): MapNode => {
    const { place, mma, ends } = vertex;
    if (!place) return { kind: 'mma', name: '', shape: '', ...mma };
    const { space, name, extents, type, bits, swizzle } = place;
    // Registers have no accesses of their own, and go by the one that fills or empties them.
    const beside = arcs.filter(({ from, to }) => space === 'register' && (from === vertex || to === vertex));
    const [access] = [...ends, ...beside.flatMap(({ uses }) => uses.flatMap((use) => use.ends))].flatMap(
      ({ accesses }) => accesses,
    );
    const partition = ends.find(({ binding }) => binding !== undefined)?.binding;
    const binding = space === 'register' ? (place.binding ?? partition) : (partition ?? place.binding);
    return {
      kind: space,
      name,
      shape: [extents.map((extent) => (extent >= 0 ? extent : '?')).join('×'), type].filter(Boolean).join(' '),
      bytes: bits > 0 && space !== 'tmem' ? bits / 8 : undefined,
      swizzle,
      thumbnail: thumbnailOf(trace, vertex, access, threads),
      binding: binding ?? (access ? undefined : places.bindingWithin(place)),
      access: access && summaryOf(access).id,
    };
  };
  const guesses = [...new Set([false, true].flatMap((ofArguments) => guessesOf(outcome, launch, ofArguments)))].filter(
    (guess) => !isHarmless(guess),
  );
  const assumed = report.gaps.find((gap) => gap.kind === 'assumed' && gap.launch === index);
  // No survey asks which arguments the addresses in global memory rest on, so any may count.
  const isGuessed = ({ space, proviso }: AccessSummary): boolean =>
    space === 'shared'
      ? proviso !== undefined || assumptionsOf(launch, false).length > 0
      : guesses.length > 0 || assumed !== undefined;
  const edges = arcs.map((arc) => ({
    from: vertices.indexOf(arc.from),
    to: vertices.indexOf(arc.to),
    ...edgeOf(arc, { report, summaryOf, isGuessed }),
  }));
  const hasGuess = edges.some(({ verdicts }) => verdicts.some(({ access }) => isGuessed(report.accesses[access])));
  const proviso = provisoOf(guesses, launch, true);
  const basis = proviso
    ? `holds ${proviso}`
    : `rests on an assumption: ${(assumed ?? assumptionsOf(launch, false).at(0))?.reason}`;
  const buffers = buffersOf(vertices);
  const lost = report.accesses
    .slice(trace.accesses.length)
    .filter((access) => access.launch === index && access.unknown !== undefined);
  const isPartial = lost.length === 0 && trace.partlyFollowed.has(launch);
  return {
    launch: index,
    title:
      launch.instance && launch.instance.length > LONGEST_TITLE
        ? `${launch.kernel}<…>`
        : (launch.instance ?? launch.kernel),
    ...withStagesFolded({ nodes: vertices.map(nodeOf), edges, buffers }),
    sharedBytes: Math.max(
      (launch.declaredBytes ?? 0) + (launch.sharedBytes || 0),
      buffers.reduce((sum, { bytes }) => sum + bytes, 0),
    ),
    notes: [
      ...(hasGuess ? [`A count “${AS_GUESSED}” ${basis}.`] : []),
      ...(unsized.length > 0 ? ['The size of dynamic shared memory is not given, so the map shows what is used.'] : []),
      ...(lost.length > 0 ? [`The map lacks ${count(lost.length, 'place')} whose use of memory is unknown.`] : []),
      ...(isPartial ? ['Some code of the kernel was not followed, and is not on the map.'] : []),
    ],
  };
}
