import { type Reason, causeOf } from '../../../tensor/cause.ts';
import { perOwner } from '../../../machine/block.ts';
import type { Machine } from '../../../machine/machine.ts';
import { forget } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { handleOf } from '../../../machine/streams.ts';
import { NOTHING, type Value, intValue } from '../../../machine/value.ts';
import { type Call, type Definition, fn, pausing } from '../../../cute/builtin.ts';

// Work runs at once, unless its stream is being captured. A graph is the list of its work: a node can depend only on those
// that were added before it.

/** `branch` is the stream that was captured, or the node. An event counts as a branch too. */
type Work =
  | { readonly branch: number; readonly span: Span; readonly run: () => Run<unknown> }
  | { readonly branch: number; readonly after: number };

interface Handles {
  /** 0 is the default stream, and 1 and 2 are `cudaStreamLegacy` and `cudaStreamPerThread`. */
  last: number;
  readonly graphs: Map<number, Work[]>;
  /** The graph that each captured stream, or event of one, feeds. */
  readonly captures: Map<number, number>;
  /** Set once a call that is not modelled may have changed a graph. */
  doubt?: Reason;
}

const handlesOf = perOwner<Machine, Handles>(() => ({ last: 2, graphs: new Map(), captures: new Map() }));

function add({ graphs }: Handles, graph: number, work: readonly Work[]): void {
  graphs.set(graph, [...(graphs.get(graph) ?? []), ...work]);
}

/** If the stream is being captured, gives the function that adds work to its graph. */
export function captureOf(m: Machine, stream: Value | undefined): ((run: () => Run<unknown>) => Value) | undefined {
  const handles = handlesOf(m);
  const branch = handleOf(stream);
  const graph = handles.captures.get(branch);
  if (graph === undefined) return undefined;
  handles.doubt ??= m.uncertainty;
  return (run) => (add(handles, graph, [{ branch, span: m.span, run }]), intValue(0));
}

export function doubtGraphs(m: Machine, reason: string): void {
  handlesOf(m).doubt ??= reason;
}

export const isCapturing = (m: Machine): boolean => handlesOf(m).captures.size > 0;

/** For work that is not followed. */
export function forgetDevice(m: Machine, reason: Reason): void {
  if (m.unevaluated === 0) for (const buffer of m.heap.buffersIn('global')) forget(m, buffer, reason);
}

function* launchGraph(c: Call): Run<Value> {
  const { m } = c;
  const { span } = m;
  const handles = handlesOf(m);
  const graph = handles.graphs.get(c.number(0));
  const capture = captureOf(m, c.args[1]);
  if (capture) return capture(() => launchGraph(c));
  // The launches of one graph take turns, whatever their streams.
  const [{ streams }, stream, whole] = [m, handleOf(c.args[1]), -c.number(0)];
  const branches = new Set(graph?.map(({ branch }) => -branch));
  streams.follow(whole, stream);
  for (const branch of branches) streams.follow(branch, whole);
  for (const work of graph ?? []) {
    if ('after' in work) streams.follow(-work.branch, -work.after);
    else yield* streams.run(-work.branch, "the graph's node", (m.span = work.span), work.run());
  }
  for (const branch of branches) streams.follow(whole, branch);
  streams.follow(stream, whole);
  m.span = span;
  const doubt = handles.doubt ?? (graph ? undefined : 'its handle is not known');
  if (doubt !== undefined)
    forgetDevice(m, m.unknown(`what this graph holds is not known: ${causeOf(doubt).text}`).cause);
  return intValue(0);
}

function effect(signature: string, body: (handles: Handles, first: number, second: number) => unknown): Definition {
  return fn(signature, '', (c) => (body(handlesOf(c.m), c.number(0), c.number(1)), NOTHING));
}

function endCapture(c: Call): Value {
  const { captures } = handlesOf(c.m);
  const graph = captures.get(c.number(0));
  for (const [stream, own] of captures) if (own === graph) captures.delete(stream);
  return intValue(graph ?? 0);
}

export const graphFunctions: readonly Definition[] = [
  fn('__new_handle()', '', (c) => intValue(++handlesOf(c.m).last)),
  effect('__begin_capture(stream, graph)', (handles, stream, graph) => {
    add(handles, graph, []);
    handles.captures.set(stream, graph);
  }),
  effect('__join_capture(joining, captured)', (handles, joining, captured) => {
    const graph = handles.captures.get(captured);
    if (graph === undefined) return;
    handles.captures.set(joining, graph);
    add(handles, graph, [{ branch: joining, after: captured }]);
  }),
  fn('__add_edge(graph, node, earlier)', '', (c) => {
    add(handlesOf(c.m), c.number(0), [{ branch: c.number(1), after: c.number(2) }]);
    return NOTHING;
  }),
  fn('__is_captured(stream)', '', (c) => intValue(Number(handlesOf(c.m).captures.has(c.number(0))))),
  fn('__end_capture(stream)', '', endCapture),
  effect('__append_graph(to, from)', (handles, to, from) => add(handles, to, handles.graphs.get(from) ?? [])),
  pausing('__enqueue(stream, name, work)', '', function* (c) {
    const run = (): Run<unknown> => c.m.invoke(c.value(2), []);
    const capture = captureOf(c.m, c.args[0]);
    if (capture) return capture(run);
    yield* c.m.streams.run(c.args[0], c.text(1), c.m.span, run());
    return intValue(0);
  }),
  pausing('cudaGraphLaunch(graph, stream)', 'Runs what was captured into the graph, or added to it.', launchGraph),
];
