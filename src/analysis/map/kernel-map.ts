import { count } from '../../algebra/format.ts';
import { isHarmless } from '../../machine/guess.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Access, Launch, Trace } from '../../machine/trace.ts';
import type { Excerpts } from '../access/excerpts.ts';
import { assumptionsOf, guessesOf, provisoOf } from '../access/guesses.ts';
import { Patterns } from '../access/pattern.ts';
import type { AccessSummary, AnalysedReport } from '../access/summary.ts';
import { Arithmetic } from './arithmetic.ts';
import { assignmentSteps } from './assignments.ts';
import { bitsTouched, buffersOf } from './buffers.ts';
import { edgeOf } from './edge.ts';
import { type Arc, Graph, type Vertex } from './graph.ts';
import { AS_GUESSED, type KernelMap, type MapNode } from './map.ts';
import { inTextOrder } from './order.ts';
import { Places } from './places.ts';
import { withStagesFolded } from './stages.ts';
import { Statements } from './statement.ts';
import { type Step, recordedSteps } from './steps.ts';
import { thumbnailOf } from './thumbnail.ts';
import { isInLibrary } from './variables.ts';

export { drawThreads } from './threads.ts';

/** A CuTe kernel's template arguments can fill a page. */
const LONGEST_TITLE = 100;

function looseAccesses(trace: Trace, launch: Launch, steps: readonly Step[]): Access[] {
  const taken = new Set(steps.flatMap(({ from, to }) => [...from, ...to]).flatMap(({ accesses }) => accesses));
  return trace.accesses.filter((access) => access.path.launch === launch && !taken.has(access));
}

/**
 * Registers have no accesses of their own, and go by the one that fills or empties them. Those that are only computed go
 * by the nearest that their values lead to.
 */
function accessOf(vertex: Vertex, arcs: readonly Arc[]): Access | undefined {
  const reached = new Set([vertex]);
  for (const each of reached) {
    const beside = each.place?.space === 'register' ? arcs.filter(({ from, to }) => from === each || to === each) : [];
    const ends = [...each.ends, ...beside.flatMap(({ uses }) => uses.flatMap((use) => use.ends))];
    const [access] = ends.flatMap(({ accesses }) => accesses);
    if (access) return access;
    for (const { to, uses } of beside) if (uses.length === 0) reached.add(to);
  }
  return undefined;
}

export function mapOf(outcome: Outcome, excerpts: Excerpts, report: AnalysedReport, index: number): KernelMap {
  const { trace } = outcome;
  const launch = trace.launches[index];
  const places = new Places(trace, launch);
  const recorded = recordedSteps(trace, launch, places);
  const statements = new Statements(excerpts, outcome.language === 'python');
  const graph = new Graph(
    inTextOrder([...recorded, ...assignmentSteps(looseAccesses(trace, launch, recorded), places, statements)]),
  );
  if (outcome.syntax) new Arithmetic(graph, places, outcome.syntax, trace, launch).follow();
  graph.joinLooseEnds((step) => outcome.syntax !== undefined && !isInLibrary(step));
  const { vertices, arcs } = graph;
  const unsized = vertices.filter(({ place }) => place?.space === 'shared' && !(place.bits > 0));
  const patterns = new Patterns();
  for (const vertex of unsized) vertex.place &&= { ...vertex.place, bits: bitsTouched(vertex, patterns) };
  const summaryOf = (access: Access): AccessSummary => report.accesses[trace.accesses.indexOf(access)];
  const threads = launch.blockDim.reduce((a, b) => a * b);

  const nodeOf = (vertex: Vertex): MapNode => {
    const { place, mma, ends } = vertex;
    if (!place) return { kind: 'mma', name: '', shape: '', ...mma };
    const { space, name, extents, type, bits, swizzle } = place;
    const access = accessOf(vertex, arcs);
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
      ...buffers.map(({ start, bytes }) => start + bytes),
    ),
    notes: [
      ...(hasGuess ? [`A count “${AS_GUESSED}” ${basis}.`] : []),
      ...(unsized.length > 0 ? ['The size of dynamic shared memory is not given, so the map shows what is used.'] : []),
      ...(lost.length > 0 ? [`The map lacks ${count(lost.length, 'place')} whose use of memory is unknown.`] : []),
      ...(isPartial ? ['Some code of the kernel was not followed, and is not on the map.'] : []),
    ],
  };
}
